// What can be done to items. Each action gives something true if it was done.
import { call, content } from '../core/api.js';
import { h, own } from '../core/dom.js';
import { ask, working } from '../core/forms.js';
import { showSkipped, toast } from '../core/overlays.js';
import { t } from '../core/words.js';
import { openViewer } from '../viewers/viewer.js';
import { noteChange } from './changes.js';
import { sequenceOf } from './listing.js';
import { pickFolder, pickOnDisk } from './pickers.js';
import { nameOf } from './tiles.js';
import { toolsFor } from './tools.js';

/** @param {string[]} ids @returns {Promise<Card[]>} */
const cardsOf = (ids) => call('cards', { ids });

/** @template Value @param {Value} outcome @param {string} [message] */
function finish(outcome, message = '') {
  if (outcome) {
    noteChange();
    toast(message);
  }
  return outcome;
}

/** @param {string} folder */
export async function newFolder(folder) {
  return finish(await ask({
    title: t('New folder'),
    fields: [{ name: 'name', label: t('Name') }],
    submit: t('Create'),
    run: ({ name }) => call('folder/new', { folder, name: name.trim() }),
  }));
}

/** @param {string[]} ids */
export async function rename([id]) {
  const [card] = await cardsOf([id]);
  return finish(await ask({
    title: t('Rename'),
    fields: [{ name: 'name', label: t('Name'), value: card.name }],
    submit: t('Rename'),
    run: ({ name }) => call('rename', { id, name: name.trim() }),
  }));
}

/** @param {string[]} ids */
export async function move(ids) {
  const folder = await pickFolder(t('Move to'), t('Move here'));
  return finish(folder && await working(t('Moving…'), (caller) => caller('move', { ids, folder })),
    t('Moved {n} item.|Moved {n} items.', { n: ids.length }));
}

/** @param {string[]} ids */
export async function remove(ids) {
  const [card] = await cardsOf(ids.slice(0, 1));
  return finish(await ask({
    title: ids.length === 1 ? t('Delete “{name}”?', { name: nameOf(card) }) : t('Delete {n} item?|Delete {n} items?', { n: ids.length }),
    text: t('There is no bin: this cannot be undone. A folder goes with all that is in it.'),
    submit: t('Delete'),
    isDanger: true,
    run: (_, caller) => caller('remove', { ids }),
  }), t('Deleted {n} item.|Deleted {n} items.', { n: ids.length }));
}

/** @param {string[]} ids */
export async function tag(ids) {
  /** @type {{name: string}[]} */
  const known = await call('tags');
  /** @type {string[]} */
  const had = ids.length === 1 ? (await call('info', { id: ids[0] })).tags : [];
  const split = (/** @type {string} */ text) => text.split(/[,،;]/).map((one) => one.trim()).filter(Boolean);
  const suggestion = (/** @type {string} */ name) => h('button', {
    type: 'button',
    class: 'chip',
    onclick: (/** @type {Event} */ event) => {
      const input = /** @type {HTMLElement} */ (event.target).closest('form')?.querySelector('input');
      if (input) input.value = [...new Set([...split(input.value), name])].join(', ');
    },
  }, own(name));
  /** @type {FormField[]} */
  const removal = ids.length > 1 && known.length > 0 ? [{ name: 'dropped', label: t('Tags to remove'), isOptional: true }] : [];
  return finish(await ask({
    title: t('Tags'),
    fields: [{ name: 'tags', label: ids.length === 1 ? t('Tags') : t('Tags to add'), value: had.join(', '), hint: t('Put commas between them.'), isOptional: true }, ...removal],
    after: h('div', 'chips wraps', known.slice(0, 24).map(({ name }) => suggestion(name))),
    submit: t('Save'),
    run: ({ tags, dropped = '' }) => call('tag', { ids, add: split(tags), remove: [...had, ...split(dropped)] }),
  }));
}

/** @param {string[]} ids @param {boolean} isOn */
export const favourite = async (ids, isOn) => finish(await call('favourite', { ids, isOn }));

/** @param {string[]} ids */
export async function send(ids) {
  /** @type {ImportSummary | undefined} */
  const summary = await ask({
    title: t('Send to another vault'),
    text: t('The files never leave the store unencrypted, and neither vault records that they were sent.'),
    fields: [{ name: 'pin', label: t('PIN of the other vault'), type: 'secret' }, { name: 'moves', label: t('Remove them from this vault'), type: 'check' }],
    submit: t('Send'),
    run: ({ pin, moves }, caller) => caller('send', { ids, moves }, [pin]),
  });
  await showSkipped(summary?.skipped ?? []);
  return finish(summary, summary && t('Sent {n} file.|Sent {n} files.', { n: summary.added + summary.unchanged }));
}

/** @param {Card} card @param {boolean} strips */
export async function download(card, strips) {
  if (strips) await working(t('Removing metadata…'), (caller) => caller('strip/prepare', { id: card.id }));
  h('a', { href: strips ? content('parcel') : content('download', card.id), download: '' }).click();
  toast(t('The downloaded copy is not encrypted.'));
  return true;
}

/** @param {string[]} ids */
async function saveCopies(ids) {
  const target = await pickOnDisk({ title: t('Save copies to'), submit: t('Choose this folder'), wants: 'folder' });
  const report = target && await ask({
    title: t('Save copies'),
    text: t('The copies in {path} will not be encrypted.', { path: target.path }),
    fields: [{ name: 'strips', label: t('Leave out place, date and camera'), hint: t('For photos and videos.'), type: 'check' }],
    submit: t('Save'),
    run: ({ strips }, caller) => caller('disk/export', { ids, strips, place: target.places[0] }),
  });
  await showSkipped(report?.skipped ?? []);
  return finish(report, report && t('Saved {n} file.|Saved {n} files.', { n: report.written }));
}

/**
 * All that suits these items.
 * @param {string[]} ids
 * @returns {Promise<MenuItem[]>}
 */
export async function menuFor(ids) {
  // No tool takes more files than this.
  const cards = ids.length <= 400 ? await cardsOf(ids) : [];
  const only = ids.length === 1 ? cards[0] : undefined;
  const file = only && !['folder', 'link'].includes(only.kind) ? only : undefined;
  const areFavourites = cards.length > 0 && cards.every((card) => card.favourite);
  /** @type {(MenuItem | false | undefined)[]} */
  const items = [
    only?.kind === 'folder' && { label: t('Read as a book'), icon: 'book', run: () => openViewer(sequenceOf(cards), 0) },
    { label: areFavourites ? t('Remove from favourites') : t('Add to favourites'), icon: 'star', run: () => favourite(ids, !areFavourites) },
    only && { label: t('Rename'), icon: 'edit', run: () => rename(ids) },
    { label: t('Move'), icon: 'move', run: () => move(ids) },
    { label: t('Tag'), icon: 'tag', run: () => tag(ids) },
    ...toolsFor(cards),
    file && { label: t('Download'), icon: 'download', run: () => download(file, false) },
    file && ['picture', 'video'].includes(file.kind)
      && { label: t('Download without metadata'), icon: 'download', run: () => download(file, true) },
    { label: t('Save copies'), icon: 'drive', run: () => saveCopies(ids) },
    { label: t('Send to another vault'), icon: 'send', run: () => send(ids) },
    { label: t('Delete'), icon: 'trash', isDanger: true, run: () => remove(ids) },
  ];
  return items.flatMap((item) => item || []);
}
