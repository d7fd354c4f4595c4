import { call } from '../core/api.js';
import { button, fill, h, own } from '../core/dom.js';
import { notice } from '../core/overlays.js';
import { paged } from '../core/paging.js';
import { dateAndTime, t } from '../core/words.js';
import { attachmentList } from '../journal/attachments.js';
import { editNote } from '../journal/editor.js';

/**
 * A view that scrolls.
 * @param {string} classes
 * @param {Child[]} children
 * @returns {View}
 */
export function paper(classes, ...children) {
  const element = h('div', { class: `paper scrolls ${classes}`, tabIndex: 0 }, children);
  return { element, focused: element };
}

/** @param {Card} card @param {AbortSignal} signal @returns {Promise<View>} */
export async function textView({ id, kind }, signal) {
  const text = h('pre', kind === 'json' ? { class: 'text mono', dir: 'ltr' } : 'text');
  let start = 0;
  const more = await paged(async () => {
    const part = await call('text', { id, start }, { signal });
    text.append(part.text);
    start = part.next;
    if (part.isCut && !part.next) text.append(notice('info', t('The rest is too long to show here.')));
    return part.next !== undefined;
  });
  return paper('', text, more);
}

/** @param {Card} card @param {AbortSignal} signal @returns {Promise<View>} */
export async function tableView({ id }, signal) {
  const [caption, head, body] = [h('p', 'muted'), h('tr'), h('tbody')];
  const more = await paged(async () => {
    /** @type {{title: string[], header: string[], rows: string[][], rowCount: number}} */
    const part = await call('table', { id, start: body.rows.length }, { signal });
    fill(caption, part.title.map((line) => [own(line), ' · ']), t('{n} row|{n} rows', { n: part.rowCount }));
    fill(head, part.header.map((cell) => h('th', { scope: 'col' }, own(cell))));
    body.append(...part.rows.map((row) => h('tr', {}, row.map((cell) => h('td', {}, own(cell))))));
    return body.rows.length < part.rowCount;
  });
  return paper('broad', caption, h('table', {}, h('thead', {}, head), body), more);
}

/** @param {Card} card @param {AbortSignal} signal @returns {Promise<View>} */
export async function noteView({ id }, signal) {
  const view = paper('stack');
  async function draw() {
    /** @type {JournalNote} */
    const note = await call('note', { id }, { signal });
    const edit = button(t('Edit'), async () => {
      if (await editNote({ id })) await draw();
      else view.element.closest('dialog')?.close();
    }, '', 'edit');
    fill(view.element, h('div', 'row', h('div', 'words', h('h3', {}, own(note.title)), h('small', {}, dateAndTime(note.date))), edit),
      h('pre', 'text', note.text), attachmentList(note.attachments, signal));
  }
  await draw();
  return view;
}
