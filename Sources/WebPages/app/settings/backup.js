import { call } from '../core/api.js';
import { button, h } from '../core/dom.js';
import { ask } from '../core/forms.js';
import { holdingOpen } from '../core/guard.js';
import { showSkipped, toast } from '../core/overlays.js';
import { date, t } from '../core/words.js';
import { newPIN, newPINFields } from '../gate/recover.js';
import { noteChange } from '../library/changes.js';
import { pickOnDisk } from '../library/pickers.js';

/** @param {{lastBackup?: number, newerThanBackup: number}} usage */
export function backupState({ lastBackup, newerThanBackup: n }) {
  if (lastBackup === undefined) return t('None yet. Only a backup survives a deleted store or a failed disk.');
  return [t('The last one is from {date}.', { date: date(lastBackup) }), n > 0 ? t('{n} file is newer.|{n} files are newer.', { n }) : ''].join(' ');
}

/** A button that turns into a random passphrase. */
export function suggestion() {
  const suggest = button(t('Suggest a passphrase'), async () => {
    suggest.replaceWith(h('b', { class: 'mono passphrase', dir: 'ltr' }, (await call('passphrase')).passphrase));
  }, 'quiet');
  return h('div', { 'aria-live': 'polite' }, suggest);
}

export async function backUp() {
  const target = await pickOnDisk({ title: t('Where should the backup go?'), submit: t('Choose this folder'), wants: 'folder' });
  const report = target && await ask({
    title: t('Back up'),
    text: t('The backup holds this vault only. Its passphrase alone protects it, and nobody can reset that. Keep it on another disk.'),
    fields: [{ name: 'name', label: t('Name'), value: `backup-${new Date().toISOString().slice(0, 10)}.age` }, ...newPINFields(t('Passphrase of the backup'))],
    after: suggestion(),
    submit: t('Back up'),
    run: (values, caller) => holdingOpen(() => caller('backup', { place: target.places[0], name: values.name.trim() }, [newPIN(values)])),
  });
  if (!report) return;
  noteChange();
  toast(t('Backed up {n} file to {path}.|Backed up {n} files to {path}.', { n: report.files, path: report.path }));
}

export async function restore() {
  const file = await pickOnDisk({ title: t('Choose a backup'), submit: t('Continue'), wants: 'file' });
  /** @type {ImportSummary | undefined} */
  const summary = file && await ask({
    title: t('Restore a backup'),
    text: t('Its files are added to this vault. Nothing that is here is replaced.'),
    fields: [{ name: 'secret', label: t('Passphrase of the backup'), hint: t('Or its secret key, if it was made for one.'), type: 'secret' }],
    submit: t('Restore'),
    run: ({ secret }, caller) => holdingOpen(() => caller('restore', { place: file.places[0] }, [secret])).finally(noteChange),
  });
  if (!summary) return;
  await showSkipped(summary.skipped);
  toast(t('Added {n} file.|Added {n} files.', { n: summary.added }));
}
