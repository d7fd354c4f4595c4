import { t } from './words.js';

/** A failure, of the agent or of the page. */
export class Problem extends Error {
  /** @param {Trouble} trouble */
  constructor(trouble) {
    super(trouble.code ?? 'failed');
    this.trouble = trouble;
  }
}

/** @param {string} problem Already translated. */
export const refusal = (problem) => new Problem({ problem });

/** @param {unknown} error */
export function codeOf(error) {
  if (error instanceof DOMException && error.name === 'AbortError') return 'stopped';
  return error instanceof Problem ? error.trouble.code : undefined;
}

/** @param {Trouble} trouble */
export function explain({ code = '', problem = '', hint = '', wait = 0, name = '' }) {
  const waiting = () => t('Too many tries. Wait {n} second.|Too many tries. Wait {n} seconds.', { n: wait });
  /** @type {Record<string, () => string>} */
  const sentences = {
    'wrong-pin': () => (wait > 0 ? waiting() : t('Wrong PIN.')),
    'locked-out': waiting,
    'short-pin': () => t('Use 6 or more digits, or a passphrase.'),
    'short-passphrase': () => t('Use 16 or more characters without a pattern, such as five random words.'),
    'weak-pin': () => t('That is among the first that anyone would try. Choose one without a pattern.'),
    'pin-in-use': () => t('That PIN cannot be used. Choose another.'),
    'same-pin': () => t('The two PINs must differ.'),
    'same-vault': () => t('That PIN opens this same vault. Give the other vault’s PIN.'),
    'close-pin': () => t('That is one slip away from another of these PINs. Choose one that you cannot type by accident.'),
    'not-armed': () => t('That PIN is not armed against this vault.'),
    busy: () => t('Another program is using the store. Try again when it has finished.'),
    'wrong-key': () => t('That recovery key does not open this vault. Use the latest one.'),
    'mistyped-key': () => t('The recovery key has a typing slip. Check its 8 groups one at a time.'),
    'not-a-blob': () => t('That file is not a recovery blob.'),
    device: () => t('This computer does not have the store’s device secret. Plug in its drive, or use your recovery key.'),
    'no-header': () => t('The store’s start is destroyed, or this file is no store. With a recovery blob, “Forgot PIN?” can mend it.'),
    gone: () => t('That is no longer in the vault.'),
    'needs-password': () => t('This file has a password of its own.'),
    exists: () => t('“{name}” is already there. Choose another name or folder.', { name }),
    'exists-outside': () => t('A file of that name is already there. Choose another name or folder.'),
    'bad-name': () => t('A name cannot be empty or very long, or hold “/”.'),
    'into-itself': () => t('A folder cannot move into itself.'),
    'wrong-password': () => t('That is not its password.'),
    'wrong-passphrase': () => t('That does not open the backup. Check the passphrase.'),
    missing: () => t('This needs the package {name}. Install it, then try again.', { name }),
    unreadable: () => t('Its content cannot be read. The file is unchanged, and you can still download it.'),
    unplayable: () => t('This browser cannot play its format.'),
    full: () => t('The disk is full. Free some space, then try again.'),
    'read-only': () => t('The store cannot be written, so it is open read-only.'),
    damaged: () => t('This file is damaged. Restore it from a backup.'),
    unreachable: () => t('The app does not answer. Start it again.'),
  };
  const sentence = problem.charAt(0).toUpperCase() + problem.slice(1) + (/[.؟?]$/.test(problem) ? '' : '.');
  return sentences[code]?.() ?? `${sentence} ${hint}`.trim();
}

/**
 * Empty for what needs no message.
 * @param {unknown} error
 */
export function describe(error) {
  if (['locked', 'stopped'].includes(codeOf(error) ?? '')) return '';
  return error instanceof Problem ? explain(error.trouble) : t('Something went wrong: {cause}', { cause: String(error) });
}
