import { call, send } from '../core/api.js';
import { button, fill, h } from '../core/dom.js';
import { working } from '../core/forms.js';
import { beforeLock, holdingOpen } from '../core/guard.js';
import { icon } from '../core/icons.js';
import { showSkipped, toast } from '../core/overlays.js';
import { codeOf } from '../core/problems.js';
import { size, t } from '../core/words.js';
import { noteChange } from './changes.js';
import { pickOnDisk } from './pickers.js';

/**
 * A folder has no file.
 * @typedef {{names: string[], file?: File, isUnreadable?: boolean}} Source
 */

/**
 * Files that go in one request share one commit.
 * @param {Source[]} sources
 */
function batches(sources) {
  /** @type {Source[][]} */
  const all = [];
  let bytes = Infinity;
  for (const source of sources) {
    bytes += source.file?.size ?? 0;
    if (bytes > 128 << 20 || all[all.length - 1].length === 500) {
      all.push([]);
      bytes = source.file?.size ?? 0;
    }
    all[all.length - 1].push(source);
  }
  return all;
}

const sizeOf = (/** @type {Source[]} */ sources) => sources.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);

/** @param {ImportSummary} summary */
function tally({ added, unchanged }) {
  return [t('Added {n} file.|Added {n} files.', { n: added }),
    unchanged > 0 ? t('{n} was already there.|{n} were already there.', { n: unchanged }) : ''].join(' ').trim();
}

/**
 * Copies files in, with a card that shows how far that is. Gives the IDs of the files.
 * @param {Source[]} sources
 * @param {string | undefined} folder
 */
async function upload(sources, folder) {
  const [stop, total] = [new AbortController(), sizeOf(sources)];
  await call('room', { bytes: total });
  const [bar, detail] = [h('progress', { max: total || 1, 'aria-label': t('Adding…') }), h('small')];
  const card = h('div', 'transfer private', h('div', 'words', h('b', {}, t('Adding…')), detail, bar),
    button(t('Stop'), () => stop.abort(), 'quiet'));
  ([...document.querySelectorAll('dialog[open]')].pop() ?? document.body).append(card);
  const forget = beforeLock(() => stop.abort());
  const sum = { added: 0, unchanged: 0, renamed: 0, skipped: /** @type {Trouble[]} */ ([]), ids: /** @type {string[]} */ ([]) };
  const leaveOut = (/** @type {Source} */ { names }, problem = t('The browser could not read it.')) =>
    sum.skipped.push({ path: names.join('/'), problem });
  let done = 0;

  /** @param {Source[]} batch */
  async function sendBatch(batch) {
    if (stop.signal.aborted) return;
    const entries = batch.map(({ names, file }) => ({ names, size: file?.size, modified: file && Math.floor(file.lastModified / 1000) }));
    try {
      const summary = await send({ folder, entries }, batch.flatMap(({ file }) => file ?? []), (bytes) => {
        bar.value = done + bytes;
        fill(detail, t('{done} of {total}', { done: size(done + bytes), total: size(total) }));
      }, stop.signal);
      [sum.added, sum.unchanged, done] = [sum.added + summary.added, sum.unchanged + summary.unchanged, done + sizeOf(batch)];
      sum.ids.push(...summary.ids ?? []);
    } catch (error) {
      if (codeOf(error) === 'stopped') return;
      if (!['unreachable', 'bad-name'].includes(codeOf(error) ?? '')) throw error;
      // One file that cannot be read fails its whole request, so look for it by halves.
      if (batch.length === 1) leaveOut(batch[0], codeOf(error) === 'bad-name' ? t('A name cannot be empty or very long, or hold “/”.') : undefined);
      else for (const half of [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)]) await sendBatch(half);
    }
  }

  try {
    for (const source of sources) if (source.isUnreadable) leaveOut(source);
    for (const batch of batches(sources.filter((source) => !source.isUnreadable))) await sendBatch(batch);
  } finally {
    forget();
    card.remove();
    noteChange();
  }
  showSkipped(sum.skipped).then(() => toast(`${tally(sum)} ${t('The originals are still on this computer.')}`));
  return sum.ids;
}

/**
 * Copies in what the user chooses in the browser's own dialog.
 * @param {string | undefined} folder
 * @param {boolean} wantsFolder
 * @param {string} [accept]
 */
export function addFiles(folder, wantsFolder, accept = '') {
  return holdingOpen(async () => {
    const input = h('input', { type: 'file', multiple: true, webkitdirectory: wantsFolder, accept, hidden: true });
    document.body.append(input);
    await new Promise((resolve) => {
      for (const name of ['change', 'cancel']) input.addEventListener(name, resolve);
      input.click();
    });
    const sources = [...input.files ?? []].map((file) => ({ names: (file.webkitRelativePath || file.name).split('/'), file }));
    input.remove();
    return sources.length > 0 ? upload(sources, folder) : [];
  });
}

/** @param {FileSystemEntry} entry @param {string[]} above @param {Source[]} found */
async function gather(entry, above, found) {
  const names = [...above, entry.name];
  try {
    if (entry.isFile) {
      found.push({ names, file: await new Promise(/** @type {FileSystemFileEntry} */ (entry).file.bind(entry)) });
      return;
    }
    found.push({ names });
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    // It gives a hundred at a time.
    for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length > 0;) {
      await Promise.all(some.map((child) => gather(child, names, found)));
    }
  } catch (error) {
    found.push({ names, isUnreadable: true });
  }
}

/**
 * Takes files and folders that are dropped anywhere on the page.
 * @param {() => string | undefined} folder
 */
export function acceptDrops(folder) {
  const target = h('div', 'drop-target', icon('upload'), h('b', {}, t('Drop to copy into the vault')),
    h('span', {}, t('A browser cannot delete the originals. “Move into vault” can.')));
  const isOffered = (/** @type {DragEvent} */ event) =>
    event.dataTransfer?.types.includes('Files') && !document.querySelector('dialog[open]') && document.querySelector('.shell');
  addEventListener('dragenter', (event) => isOffered(event) && document.body.append(target));
  addEventListener('dragleave', (event) => event.relatedTarget || target.remove());
  addEventListener('drop', (event) => {
    target.remove();
    if (!isOffered(event)) return;
    const items = [...event.dataTransfer?.items ?? []].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
    holdingOpen(async () => {
      /** @type {Source[]} */
      const found = [];
      for (const item of items) {
        if (item instanceof File) found.push({ names: [item.name], file: item });
        else if (item) await gather(item, [], found);
      }
      return upload(found, folder());
    });
  });
}

/**
 * Has the agent move files in, and remove the traces that the desktop keeps of them.
 * @param {string | undefined} folder
 */
export async function moveIn(folder) {
  const chosen = await pickOnDisk({
    title: t('Move into vault'),
    submit: t('Move into vault'),
    wants: 'many',
    warning: t('Once the copies are safely stored, the originals are deleted, with their thumbnails and their entries in the list of recent files.'),
  });
  if (!chosen) return;
  /** @type {ImportSummary} */
  const summary = await holdingOpen(() =>
    working(t('Moving…'), (caller) => caller('disk/move', { folder, places: chosen.places }))).finally(noteChange);
  await showSkipped(summary.skipped);
  toast(`${tally(summary)} ${t('Their originals are deleted.')}`);
}
