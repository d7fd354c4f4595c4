import { call, changeSettings, visit } from '../core/api.js';
import { appearance, changeAppearance } from '../core/appearance.js';
import { fill, h } from '../core/dom.js';
import { ask } from '../core/forms.js';
import { icon } from '../core/icons.js';
import { date, span, t } from '../core/words.js';
import { backUp, restore } from './backup.js';
import { coercionPage } from './coercion.js';
import * as keys from './keys.js';
import { logPage, protectionPage } from './reports.js';
import { actionRow, choiceRow, section, switchRow } from './rows.js';

const days = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

/**
 * 5 January 1970 was a Monday.
 * @param {string} day
 */
const dayName = (day) => date((4 + days.indexOf(day)) * 86400, { weekday: 'long', timeZone: 'UTC' });

/** @param {{day?: string, time?: string}} reminder */
const chooseReminder = (reminder) => ask({
  title: t('Weekly reminder'),
  text: t('A desktop notification that names neither this app nor a vault.'),
  fields: [
    { name: 'day', label: t('Day'), type: 'choice', value: reminder.day ?? '', options: [['', t('Off')], ...days.map((day) => /** @type {[string, string]} */ ([day, dayName(day)]))] },
    { name: 'time', label: t('Time'), type: 'time', value: reminder.time ?? '19:00' },
  ],
  submit: t('Save'),
  run: ({ day, time }) => call('reminder', day ? { day, time } : { clears: true }),
});

const chooseLabel = () => ask({
  title: t('Name of this vault'),
  fields: [{ name: 'label', label: t('Name'), value: visit.settings.label, hint: t('It shows only while the vault is open.'), isOptional: true }],
  submit: t('Save'),
  run: ({ label }) => changeSettings({ label: label.trim() }),
});

/** @param {boolean} isDisguised */
const disguise = async (isDisguised) => (isDisguised ? Boolean(await ask({
  title: t('Pass for a calculator'),
  text: t('The lock screen and the launcher become a calculator, for every vault. Type your PIN and press = to unlock. It fools a glance, not a search of the computer.'),
  after: h('p', 'muted', t('It has no “Forgot PIN?” or security key. To get those back without a PIN, run {command}.', { command: 'mvault ui --disguise off' })),
  submit: t('Turn on'),
  run: () => changeAppearance({ isDisguised }),
})) : changeAppearance({ isDisguised }));

/** @param {boolean} isOn */
const tagSubjects = async (isOn) => (isOn ? Boolean(await ask({
  title: t('Find photos by subject'),
  text: t('This downloads a public model of 47 MB from huggingface.co, once. Photos are then tagged on this computer, and never leave it.'),
  submit: t('Download'),
  run: (_, caller) => caller('subjects', { isOn }),
})) : call('subjects', { isOn }).then(() => true));

/** @param {() => unknown} redrawShell @returns {import('../shell.js').Screen} */
export function settingsScreen(redrawShell) {
  const [title, body] = [h('h1', { tabIndex: -1 }), h('div', 'scrolls body')];

  /** @param {string} name @param {() => Child | Promise<Child>} page */
  const open = (name, page) => async () => {
    fill(body, h('div', 'column', await page())).scrollTop = 0;
    fill(title, h('button', { type: 'button', onclick: () => draw().then(() => title.focus()) }, t('Settings')), icon('next'), name).focus();
  };
  /** @param {() => Promise<unknown>} change Of something that the page shows. */
  const redrawing = async (change) => {
    const place = [...body.querySelectorAll('button, select')].findIndex((one) => one === document.activeElement);
    await change();
    redrawShell();
    await draw();
    /** @type {HTMLElement | undefined} */ (body.querySelectorAll('button, select')[place])?.focus();
  };
  /**
   * @param {string} symbol
   * @param {string} label
   * @param {string} hint
   * @param {'locksWhenHidden' | 'keepsRecents' | 'reportsWrongPINs'} name
   */
  const flag = (symbol, label, hint, name) => switchRow(symbol, label, hint, visit.settings[name], (isOn) => changeSettings({ [name]: isOn }));

  async function draw() {
    const [reminder, tagsSubjects] = await Promise.all([call('reminder'), call('subjects')]);
    const { label, timeout } = visit.settings;
    const timeouts = [...new Set([30, 60, 300, 900, 3600, timeout])].sort((a, b) => a - b);
    fill(title, t('Settings'));
    fill(body, h('div', 'column',
      section(t('Unlocking'),
        actionRow('key', t('Change the PIN'), '', keys.changePIN),
        actionRow('finger', t('Fingerprint or security key'), '', keys.useSecurityKey),
        actionRow('add', t('More PINs'), t('Add or remove a PIN of this vault.'), open(t('More PINs'), () => h('ul', 'card rows',
          actionRow('add', t('Add a PIN'), '', keys.addPIN), actionRow('close', t('Remove a PIN'), '', keys.removePIN),
          actionRow('key', t('Keep only one PIN'), t('If someone else may know another.'), keys.revokeOthers)))),
        actionRow('people', t('A vault for a partner'), t('Their own files, behind their own PIN.'), keys.addPartner)),
      section(t('Locking'),
        choiceRow('clock', t('Lock when idle for'), timeouts.map((seconds) => [String(seconds), span(seconds)]), String(timeout),
          (seconds) => changeSettings({ timeout: Number(seconds) })),
        flag('lock', t('Lock when the window is hidden or closed'), t('Alt+L locks at once. Esc twice closes everything.'), 'locksWhenHidden'),
        switchRow('table', t('Pass for a calculator'), '', appearance.isDisguised, disguise)),
      section(t('Backup and recovery'),
        actionRow('drive', t('Back up'), t('Only a backup survives a deleted store or a failed disk.'), backUp),
        actionRow('upload', t('Restore a backup'), '', restore),
        actionRow('key', t('New recovery key'), t('If the old one is lost or has been seen.'), keys.newRecoveryKey),
        actionRow('other', t('Recovery blob'), t('A spare for the store’s keys, to keep elsewhere.'), keys.exportBlob)),
      section(t('Privacy'),
        actionRow('shield', t('What protects this vault'), '', open(t('Protection'), protectionPage)),
        actionRow('list', t('Activity log'), '', open(t('Activity log'), logPage)),
        flag('clock', t('Remember recent files'), '', 'keepsRecents'),
        flag('warning', t('Report wrong PINs'), t('After an unlock, in every vault of the store.'), 'reportsWrongPINs'),
        actionRow('more', t('Advanced'), '', open(t('Advanced'), () => [coercionPage(),
          section(t('Wipe'), actionRow('trash', t('Destroy this vault'), '', keys.wipe))]))),
      section(t('General'),
        actionRow('edit', t('Name of this vault'), label, () => redrawing(chooseLabel)),
        choiceRow('globe', t('Language'), [['auto', t('As the system')], ['en', 'English'], ['ar', 'العربية']], appearance.language,
          (language) => redrawing(() => changeAppearance({ language }))),
        choiceRow('picture', t('Theme'), [['auto', t('As the system')], ['light', t('Light')], ['dark', t('Dark')]], appearance.theme,
          (theme) => changeAppearance({ theme })),
        actionRow('bell', t('Weekly reminder'), reminder.day ? `${dayName(reminder.day)} ${reminder.time}` : t('Off'), () => redrawing(() => chooseReminder(reminder))),
        switchRow('search', t('Find photos by subject'), t('So that “cat” finds the cat.'), tagsSubjects, tagSubjects))));
  }

  draw();
  return { element: h('section', 'screen', h('header', 'heading', title), body) };
}
