// Changes to PINs and keys. Each asks for the PIN again, as the commands do.
import { call } from '../core/api.js';
import { button, h } from '../core/dom.js';
import { ask } from '../core/forms.js';
import { lastAct } from '../core/guard.js';
import { showDialog, toast } from '../core/overlays.js';
import { describe, refusal } from '../core/problems.js';
import { t } from '../core/words.js';
import { showGate } from '../gate/frame.js';
import { newPIN, newPINFields } from '../gate/recover.js';
import { recoveryKeys } from '../gate/recovery-keys.js';
import { enrolSecurityKey, readSecurityKey } from '../gate/security-key.js';
import { pickOnDisk } from '../library/pickers.js';
import { suggestion } from './backup.js';

/** @returns {FormField} */
export const currentPIN = () => ({ name: 'current', label: t('PIN of this vault'), type: 'secret' });
/** @returns {FormField} */
export const recoveryKeyField = () => ({ name: 'key', label: t('Recovery key'), type: 'key' });

/**
 * A form whose success needs only a word.
 * @param {string} message
 * @param {Parameters<typeof ask>[0]} form
 */
export const askAndTell = async (message, form) => await ask(form) && toast(message);

/** @param {{key?: string, decoyKey?: string} | undefined} keys */
async function showKeys(keys) {
  if (!keys) return;
  const title = t('Write down your recovery key');
  const { dialog, closed } = showDialog('sheet form', title, h('div', 'stack', h('h2', {}, title), recoveryKeys(keys, () => dialog.close())));
  dialog.addEventListener('cancel', (event) => event.preventDefault());
  await closed;
}

/**
 * Runs a change that closes the vault, and shows how it ended.
 * @param {string} title
 * @param {() => Promise<string | {decoyKey: string}>} work Gives a sentence, or a key to write down.
 */
export const closingAct = (title, work) => lastAct(async () => {
  showGate({ isPrivate: true }, h('h1', {}, title), h('progress', { 'aria-label': title }));
  const outcome = await work().catch(describe);
  await new Promise((resolve) => {
    if (!outcome) resolve(true);
    showGate({ isPrivate: true }, h('h1', {}, title), typeof outcome === 'string'
      ? [h('p', { role: 'status' }, outcome), button(t('Done'), resolve, 'primary')] : recoveryKeys(outcome, () => resolve(true)));
  });
});

/** @param {string} route @param {string} title @param {string} text @param {string} message */
const withNewPIN = (route, title, text, message) => askAndTell(message, {
  title, text, fields: [currentPIN(), ...newPINFields(t('New PIN'))], after: suggestion(), submit: t('Save'),
  run: (values, caller) => caller(route, {}, [values.current, newPIN(values)]),
});

export const changePIN = () => withNewPIN('pin/change', t('Change the PIN'), t('Use 6 or more digits. A passphrase is much harder to guess.'), t('The PIN is changed.'));
export const addPIN = () => withNewPIN('pin/add', t('Add a PIN'), t('Both will open this vault. It keeps no list of them.'), t('The PIN is added.'));

export const removePIN = () => askAndTell(t('The PIN is removed.'), {
  title: t('Remove a PIN'),
  fields: [currentPIN(), { name: 'other', label: t('PIN to remove'), type: 'secret' }],
  submit: t('Remove'),
  run: ({ current, other }, caller) => caller('pin/remove', {}, [current, other]),
});

export const revokeOthers = () => askAndTell(t('Only that PIN opens this vault now.'), {
  title: t('Keep only one PIN'),
  text: t('Every other PIN and security key of this vault stops working, a duress PIN that opens it too.'),
  fields: [currentPIN()],
  submit: t('Remove the others'),
  isDanger: true,
  run: ({ current }, caller) => caller('pin/revoke-others', {}, [current]),
});

export const useSecurityKey = () => askAndTell(t('Done.'), {
  title: t('Fingerprint or security key'),
  text: t('It becomes one more PIN of this vault. A key opens one vault only: setting it here ends its use for any other. Someone can force your finger, so think of giving it to the decoy.'),
  fields: [currentPIN(), { name: 'isOn', label: t('The key should'), type: 'choice', options: [['yes', t('Open this vault')], ['', t('No longer open this vault')]] }],
  submit: t('Continue'),
  run: async ({ current, isOn }, caller) => {
    // First, since making a credential replaces the key's old one.
    await caller('pin/check', {}, [current]);
    return caller(isOn ? 'pin/add' : 'pin/remove', {}, [current, await (isOn ? enrolSecurityKey() : readSecurityKey())]);
  },
});

export const addPartner = async () => showKeys(await ask({
  title: t('A vault for a partner'),
  text: t('It lives in the same store, and its PIN opens it from the same lock screen. Neither of you can see into the other’s. Let them type.'),
  fields: [...newPINFields(t('PIN of the new vault')), ...newPINFields(t('PIN of its decoy, if it should have one'), 'decoy').map((field) => ({ ...field, isOptional: true }))],
  submit: t('Create'),
  run: (values, caller) => caller('create', { hasDecoy: Boolean(newPIN(values, 'decoy')) }, [newPIN(values), values.decoy]),
}));

export const newRecoveryKey = async () => showKeys(await ask({
  title: t('New recovery key'),
  text: t('The old key stops working, except with a recovery blob that was made for it.'),
  fields: [currentPIN()],
  submit: t('Replace the key'),
  run: ({ current }, caller) => caller('recovery/new', {}, [current]),
}));

export async function exportBlob() {
  const target = await pickOnDisk({ title: t('Where should the blob go?'), submit: t('Choose this folder'), wants: 'folder' });
  return target && askAndTell(t('Saved. Keep it away from this computer.'), {
    title: t('Recovery blob'),
    text: t('With the recovery key, this small file opens the vault even if the start of the store is destroyed. It holds none of your files, and cannot be revoked.'),
    fields: [{ name: 'name', label: t('Name'), value: 'recovery.blob' }, currentPIN(), recoveryKeyField()],
    submit: t('Save'),
    run: ({ name, current, key }, caller) => caller('recovery/export', { place: target.places[0], name: name.trim() }, [current, key]),
  });
}

export async function wipe() {
  const pin = await ask({
    title: t('Destroy this vault'),
    text: t('All its files go for good: no PIN, recovery key or blob brings them back. Other vaults and backups are not touched.'),
    fields: [currentPIN(), { name: 'isSure', label: t('I understand that this cannot be undone'), type: 'check' }],
    submit: t('Destroy'),
    isDanger: true,
    run: async ({ current, isSure }, caller) => {
      if (!isSure) throw refusal(t('Tick the box first.'));
      await caller('pin/check', {}, [current]);
      return current;
    },
  });
  return pin && closingAct(t('Destroy this vault'), async () => {
    await call('wipe', {}, { secrets: [pin] });
    return t('The vault is destroyed.');
  });
}
