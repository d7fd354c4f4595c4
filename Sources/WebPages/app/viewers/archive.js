import { call } from '../core/api.js';
import { button, fill, h, own } from '../core/dom.js';
import { working } from '../core/forms.js';
import { icon } from '../core/icons.js';
import { showSkipped, toast } from '../core/overlays.js';
import { paged } from '../core/paging.js';
import { size, t } from '../core/words.js';
import { reveal } from '../library/changes.js';
import { paper } from './text.js';

/** @param {Card} card @param {AbortSignal} signal @returns {Promise<View>} */
export async function archiveView({ id }, signal) {
  const [list, count] = [h('ul', 'rows'), h('b', 'words')];
  const more = await paged(async () => {
    /** @type {{count: number, entries: {path: string, kind: string, size: number}[]}} */
    const part = await call('archive', { id, start: list.children.length }, { signal });
    fill(count, t('{n} item|{n} items', { n: part.count }));
    list.append(...part.entries.map((entry) => h('li', {}, icon(entry.kind === 'folder' ? 'folder' : 'other'),
      h('div', 'words', own(entry.path)), entry.kind === 'file' && h('small', {}, size(entry.size)))));
    return list.children.length < part.count;
  });
  async function unpack() {
    /** @type {ImportSummary & {folder: string}} */
    const summary = await working(t('Unpacking…'), (caller) => caller('archive/unpack', { id }));
    await showSkipped(summary.skipped);
    reveal(summary.folder);
    toast(t('Added {n} file.|Added {n} files.', { n: summary.added }));
  }
  return paper('stack', h('div', 'row', count, button(t('Unpack into the vault'), unpack, 'primary', 'archive')), list, more);
}
