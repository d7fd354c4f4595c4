import { h } from '../core/dom.js';
import { ask } from '../core/forms.js';
import { codeOf, Problem, refusal } from '../core/problems.js';
import { t } from '../core/words.js';

/** @param {string} label @param {string} [name] @returns {FormField[]} */
export const newPINFields = (label, name = 'pin') => [
  { name, label, type: 'secret' },
  { name: `${name}Again`, label: t('Type it again'), type: 'secret' },
];

/**
 * The new PIN of a form that has `newPINFields`.
 * @param {Fields} values
 * @returns {string}
 */
export function newPIN(values, name = 'pin') {
  if (values[name] !== values[`${name}Again`]) throw refusal(t('The two do not match.'));
  return values[name];
}

/**
 * Runs `work`, and again with each of the steps that need the user's consent.
 * @template Value
 * @param {(consents: Fields) => Promise<Value>} work
 */
export async function withConsents(work) {
  /** @type {Fields} */
  const consents = {};
  while (true) {
    try {
      return await work(consents);
    } catch (error) {
      const question = {
        tpm: ['withoutTPM', t('Go on without the security chip?'), t('This computer’s TPM cannot be used. Without it, a short PIN can be guessed from a copy of the disk, so choose a passphrase.')],
        'replaces-device': ['replacesDevice', t('Replace the device secret?'), t('The secret that ties PINs to this computer cannot be read. If you replace it, every other vault in the store will need its recovery key.')],
      }[codeOf(error) ?? ''];
      if (!question || consents[question[0]] || !(error instanceof Problem)) throw error;
      const body = h('p', { class: 'muted', dir: 'ltr' }, `${error.trouble.problem}. ${error.trouble.hint ?? ''}`);
      consents[question[0]] = await ask({ title: question[1], text: question[2], body, submit: t('Continue'), isDanger: true });
      if (!consents[question[0]]) throw error;
    }
  }
}

/**
 * Sets a new PIN with the recovery key, and gives it.
 * @returns {Promise<string | undefined>}
 */
export async function recover() {
  const blob = h('input', { type: 'file' });
  const result = await ask({
    title: t('Set a new PIN'),
    text: t('Your recovery key opens the vault, and the new PIN becomes its only one. Without the key, nobody can open it.'),
    fields: [{ name: 'key', label: t('Recovery key'), type: 'key' }, ...newPINFields(t('New PIN'))],
    after: h('details', {}, h('summary', {}, t('I have a recovery blob')), h('label', 'field', t('Recovery blob'), blob)),
    submit: t('Set PIN'),
    run: async (values, caller) => {
      const file = await blob.files?.[0]?.slice(0, 1024).arrayBuffer();
      const [pin, fields] = [newPIN(values), { blob: file && [...new Uint8Array(file)] }];
      return { pin, ...await withConsents((consents) => caller('recover', { ...fields, ...consents }, [values.key, pin])) };
    },
  });
  if (!result) return undefined;
  const text = [
    t('No other PIN opens this vault now. If a duress PIN was set against it, that is still armed.'),
    result.isRebound ? t('This computer has a new device secret, so every other vault needs its recovery key.') : '',
  ].join(' ');
  return await ask({ title: t('The PIN is set'), text, submit: t('Open the vault') }) && result.pin;
}
