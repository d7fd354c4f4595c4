import { call } from '../core/api.js';
import { button, fill, h, iconButton } from '../core/dom.js';
import { ask } from '../core/forms.js';
import { icon } from '../core/icons.js';
import { showDialog, showMenu } from '../core/overlays.js';
import { describe } from '../core/problems.js';
import { Saver } from '../core/saver.js';
import { duration, t } from '../core/words.js';
import * as actions from '../library/actions.js';
import { noteChange } from '../library/changes.js';
import { pickPhotos } from '../library/pickers.js';
import { addFiles } from '../library/upload.js';
import { attachmentList } from './attachments.js';
import { record } from './recorder.js';

/**
 * As a date-and-time field wants it.
 * @param {number} seconds
 */
function localTime(seconds) {
  const moment = new Date(seconds * 1000);
  return new Date(moment.getTime() - moment.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
}

/**
 * Edits a note, or without an ID a new one, which exists from its first letter.
 * @param {{id?: string, folder?: string}} which
 * @returns {Promise<boolean>} Whether the note exists afterwards.
 */
export async function editNote({ id, folder }) {
  /** @type {JournalNote | undefined} */
  let note = id ? await call('note', { id }) : undefined;
  /**
   * What is not saved yet.
   * @type {Fields}
   */
  let pending = {};
  let [players, drawn] = [new AbortController(), ''];
  /** @type {Awaited<ReturnType<typeof record>> | undefined} */
  let recording;
  const [status, attachments] = [h('small', { role: 'status' }), h('div')];
  const saver = new Saver(async () => {
    const sent = pending;
    pending = {};
    try {
      note = await call('note/save', { ...sent, id: note?.id, folder });
    } catch (error) {
      pending = { ...sent, ...pending };
      fill(status, t('Not saved'));
      throw error;
    }
    if (Object.keys(pending).length === 0) fill(status, t('Saved'));
  });

  /** @param {Fields} fields */
  function change(fields) {
    Object.assign(pending, fields);
    return saver.note();
  }

  /**
   * Saves now, and makes the note if it is new.
   * @param {Fields} [fields]
   */
  async function saved(fields = {}) {
    change(fields).catch(() => {});
    await saver.flush();
    drawAttachments();
    return /** @type {JournalNote} */ (note);
  }

  function drawAttachments() {
    const cards = note?.attachments ?? [];
    if (recording || drawn === JSON.stringify(cards)) return;
    players.abort();
    [players, drawn] = [new AbortController(), JSON.stringify(cards)];
    fill(attachments, attachmentList(cards, players.signal, (card) => saved({ detach: [card.id] })));
  }

  async function toggleRecording() {
    if (recording) return recording.stop();
    microphone.disabled = true;
    recording = await record(async () => (await saved()).id).finally(() => { microphone.disabled = false; });
    const started = Date.now();
    const tick = () => fill(microphone, icon('stop'), `${t('Stop')} ${duration((Date.now() - started) / 1000)}`);
    const timer = setInterval(tick, 250);
    tick().classList.add('danger');
    microphone.focus();
    await recording.ended.finally(() => {
      clearInterval(timer);
      recording = undefined;
      fill(microphone, icon('microphone'), t('Record')).classList.remove('danger');
    });
    return dialog.open && saved();
  }

  /** @param {string[]} ids */
  const attach = (ids) => ids.length > 0 && saved({ attach: ids });
  /** @param {(ids: string[]) => Promise<unknown>} action */
  const onNote = (action) => async () => action([(await saved()).id]);
  async function remove(/** @type {string[]} */ ids) {
    await recording?.stop();
    if (!await actions.remove(ids)) return;
    note = undefined;
    dialog.close();
  }

  const title = h('input', {
    class: 'note-title', dir: 'auto', value: note?.title ?? '', maxLength: 200, placeholder: t('Title'), 'aria-label': t('Title'),
    oninput: () => change({ title: title.value }),
  });
  const when = h('input', {
    type: 'datetime-local', value: localTime(note?.date ?? Date.now() / 1000), 'aria-label': t('Date'),
    onchange: () => when.value && change({ date: Date.parse(when.value) / 1000 }),
  });
  const text = h('textarea', {
    value: note?.text ?? '', placeholder: t('Write here. It is saved as you type.'), 'aria-label': t('Text'),
    oninput: () => change({ text: text.value }),
  });
  const microphone = button(t('Record'), toggleRecording, '', 'microphone');
  const { dialog, closed } = showDialog('sheet wide editor', t('Note'),
    h('header', {}, when, status, iconButton('more', t('More'), (event) => showMenu(event, [
      { label: t('Tag'), icon: 'tag', run: onNote(actions.tag) }, { label: t('Move'), icon: 'move', run: onNote(actions.move) },
      { label: t('Delete'), icon: 'trash', isDanger: true, run: onNote(remove) },
    ]))), title, text, attachments,
    h('footer', {}, h('div', 'row', microphone, button(t('Attach'), (event) => showMenu(event, [
      { label: t('Photos of the vault'), icon: 'picture', run: async () => attach(await pickPhotos(t('Attach'))) },
      { label: t('Files of this computer'), icon: 'upload', run: async () => attach(await addFiles((await saved()).folder, false)) },
    ]), '', 'clip')), button(t('Done'), () => dialog.close(), 'primary')));
  drawAttachments();
  (note ? text : title).focus();
  await closed;
  players.abort();
  await recording?.stop().catch(() => {});
  // The words are only in this page until they are saved, so they are not dropped unasked.
  await saver.flush().catch((error) => ask({
    title: t('Not saved'), warning: describe(error), text: t('If you cancel, the latest changes are lost.'), submit: t('Try again'), run: () => saver.flush(),
  }));
  saver.forget();
  noteChange();
  return note !== undefined;
}
