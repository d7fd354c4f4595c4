import { call } from './core/api.js';
import { button, fill, h, own } from './core/dom.js';
import { ask, working } from './core/forms.js';
import { svg } from './core/icons.js';
import { toast } from './core/overlays.js';
import { size, t } from './core/words.js';
import { noteChange } from './library/changes.js';
import { categories, thumbnail } from './library/tiles.js';
import { backUp, backupState } from './settings/backup.js';
import { row, section } from './settings/rows.js';

/** @typedef {{files: number, bytes: number}} Share */

/**
 * A ring, and a legend that says the same in words.
 * @param {Record<string, Share>} kinds
 * @param {number} free
 */
function chart(kinds, free) {
  const parts = [...categories(), ['unexamined', t('Not sorted yet')]].filter(([kind]) => kinds[kind]?.files > 0);
  const total = parts.reduce((sum, [kind]) => sum + kinds[kind].bytes, 0);
  let start = 0;
  const arc = (/** @type {Record<string, string>} */ more) => svg('circle', { r: '42', pathLength: '100', ...more });
  const arcs = parts.map(([kind]) => {
    const length = (100 * kinds[kind].bytes) / Math.max(1, total);
    start += length;
    return arc({ 'data-category': kind, 'stroke-dasharray': `${Math.max(0, length - 0.5)} 100`, 'stroke-dashoffset': String(length - start) });
  });
  return h('div', 'card chart',
    h('div', 'ring', svg('svg', { viewBox: '-50 -50 100 100', 'aria-hidden': 'true' }, arc({}), ...arcs),
      h('div', {}, h('b', {}, size(total)), h('small', {}, t('{free} free', { free: size(free) })))),
    h('ul', 'rows', parts.map(([kind, label]) => h('li', {}, h('i', { class: 'swatch', 'data-category': kind }),
      h('div', 'words', label), h('small', {}, t('{n} file|{n} files', { n: kinds[kind].files })), h('b', 'size', size(kinds[kind].bytes)))),
    parts.length === 0 && h('li', 'muted', t('Your vault is empty'))));
}

/** Finds copies when asked, since that reads files. */
function duplicates() {
  const body = h('div', 'stack');

  /** @param {string} text @param {string[]} ids The one to keep comes first. None stands for every group. */
  async function remove(text, ids) {
    const removed = await ask({ title: t('Delete the copies?'), text, submit: t('Delete'), isDanger: true, run: (_, caller) => caller('duplicates/remove', { ids }) });
    if (removed === undefined) return;
    noteChange();
    await find();
    toast(t('Deleted {n} item.|Deleted {n} items.', { n: removed }));
  }

  /** @param {Card[]} cards */
  const group = (cards) => h('ul', 'card rows', cards.map((card) => h('li', {}, thumbnail(card),
    h('div', 'words', own(card.name), h('small', {}, own(card.place || t('Top folder')), ` · ${size(card.size)}`)),
    button(t('Keep only this'), () => remove(t('“{name}” stays, and its copies are deleted.', { name: card.name }),
      [card, ...cards.filter((other) => other !== card)].map(({ id }) => id))))));

  async function find() {
    /** @type {{copies: number, bytes: number, groups: Card[][]}} */
    const { copies, bytes, groups } = await working(t('Comparing files…'), (caller) => caller('duplicates'));
    fill(body, h('ul', 'card rows', copies === 0 ? row('check', t('No file is here twice.'), '', search())
      : row('copy', t('{n} copy takes {size}.|{n} copies take {size}.', { n: copies, size: size(bytes) }), '',
        button(t('Delete the copies'), () => remove(t('The oldest of each group stays, and its copies are deleted.'), []), 'danger'))),
    groups.map(group));
  }

  const search = () => button(t('Find duplicates'), find);
  return fill(body, h('ul', 'card rows', row('copy', t('Files that are here twice'), t('They are compared by content, whatever their names.'), search())));
}

/** @returns {import('./shell.js').Screen} */
export function storageScreen() {
  const figures = h('div', 'column', h('progress', { class: 'late', 'aria-label': t('Opening…') }));
  async function refresh() {
    /** @type {{kinds: Record<string, Share>, diskFree: number, folders: (Share & {name: string})[], lastBackup?: number, newerThanBackup: number}} */
    const usage = await call('usage');
    fill(figures, chart(usage.kinds, usage.diskFree),
      h('ul', 'card rows', row('drive', t('Backup'), backupState(usage), button(t('Back up'), backUp))),
      usage.folders.length > 0 && section(t('Largest folders'), usage.folders.map(({ name, files, bytes }) =>
        row('folder', own(name || t('Top folder')), t('{n} file|{n} files', { n: files }), h('b', 'size', size(bytes))))));
  }
  refresh();
  return {
    element: h('section', 'screen', h('header', 'heading', h('h1', {}, t('Storage'))),
      h('div', 'scrolls body', figures, h('section', 'column group', h('h2', {}, t('Duplicates')), duplicates()))),
    refresh,
  };
}
