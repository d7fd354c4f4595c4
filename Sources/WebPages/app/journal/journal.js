import { call } from '../core/api.js';
import { button, chips, emptyState, fill, h, own, searchBox } from '../core/dom.js';
import { icon } from '../core/icons.js';
import { paged } from '../core/paging.js';
import { date, month, t } from '../core/words.js';
import { thumbnail } from '../library/tiles.js';
import { editNote } from './editor.js';

const notesPerPage = 50;

/** @param {JournalNote} note */
const noteCard = (note) => h('button', { type: 'button', class: 'card note', 'data-id': note.id, onclick: () => editNote(note) },
  h('div', 'day', h('b', {}, date(note.date, { day: 'numeric' })), h('small', {}, date(note.date, { weekday: 'short' }))),
  h('div', 'words', note.title && h('b', {}, own(note.title)),
    h('p', {}, note.text || (!note.title && t('Untitled'))),
    note.tags.length > 0 && h('small', {}, own(note.tags.map((tag) => `#${tag}`).join(' ')))),
  h('div', 'row', note.attachments.slice(0, 3).map(thumbnail)));

/**
 * Notes by month, or their folders as cards.
 * @returns {import('../shell.js').Screen}
 */
export function journalScreen() {
  const [body, title] = [h('div', 'scrolls body'), h('h1')];
  let [mode, text, loading] = ['timeline', '', new AbortController()];
  /** @type {{id: string, name: string} | undefined} */
  let folder;
  const write = () => button(t('New note'), () => editNote({ folder: folder?.id }), 'primary', 'add');
  const nothing = () => (text ? emptyState('search', t('Nothing found'), t('Try other words.'))
    : emptyState('note', t('Your journal is empty'), t('Write a note, record your voice, or keep a photo with a few words.'), write()));

  /** @param {AbortSignal} signal @param {number} least As many as were shown before. @returns {Promise<Child>} */
  async function timeline(signal, least) {
    const list = h('div', 'timeline');
    let [start, heading] = [0, ''];
    const more = await paged(async () => {
      /** @type {JournalNote[]} */
      let notes;
      do {
        notes = await call('notes', { text, start, folder: folder?.id }, { signal });
        start += notes.length;
        for (const note of notes) {
          if (month(note.date) !== heading) list.append(h('h2', {}, heading = month(note.date)));
          list.append(noteCard(note));
        }
      } while (start < least && notes.length === notesPerPage);
      return notes.length === notesPerPage;
    });
    return start > 0 ? [list, more] : nothing();
  }

  /** @param {AbortSignal} signal @returns {Promise<Child>} */
  async function folders(signal) {
    /** @type {{id: string, name: string, count: number, date: number, titles: string[]}[]} */
    const all = await call('notes/folders', {}, { signal });
    return all.length === 0 ? nothing() : h('div', 'cards', all.map((one) => h('button', { type: 'button', class: 'card stack', onclick: () => enter(one) },
      h('div', 'row', icon('folder'), h('b', 'words', own(one.name || t('Top folder')))),
      h('div', 'words', one.titles.map((name) => own(name || t('Untitled')))),
      h('small', {}, `${t('{n} note|{n} notes', { n: one.count })} · ${date(one.date)}`))));
  }

  /** @param {typeof folder} chosen */
  function enter(chosen) {
    folder = chosen;
    return draw(false);
  }

  /** @param {boolean} keepsPlace */
  async function draw(keepsPlace) {
    loading.abort();
    loading = new AbortController();
    const shown = keepsPlace ? body.querySelectorAll('.note').length : 0;
    const made = await (mode === 'folders' && !folder && !text ? folders(loading.signal) : timeline(loading.signal, shown));
    const [top, focused] = [keepsPlace ? body.scrollTop : 0, body.querySelector('.note:focus')?.getAttribute('data-id')];
    fill(title, folder ? [h('button', { type: 'button', onclick: () => enter(undefined) }, t('Journal')), icon('next'), own(folder.name || t('Top folder'))] : t('Journal'));
    fill(body, made).scrollTop = top;
    /** @type {HTMLElement | null} */ (body.querySelector(`[data-id="${focused}"]`))?.focus();
  }

  draw(false);
  const element = h('section', 'screen',
    h('header', 'heading', h('div', 'titles', title), searchBox(t('Search'), (words) => {
      text = words;
      return draw(false);
    }), write()),
    h('div', 'toolbar', chips(t('View'), [['timeline', t('Timeline')], ['folders', t('By folder')]], mode, (choice) => {
      mode = choice;
      return enter(undefined);
    })), body);
  return { element, refresh: () => draw(true) };
}
