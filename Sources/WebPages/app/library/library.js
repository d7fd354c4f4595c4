import { call, changeSettings, visit } from '../core/api.js';
import { button, chips, emptyState, fill, h, iconButton, own, searchBox } from '../core/dom.js';
import { icon } from '../core/icons.js';
import { showMenu } from '../core/overlays.js';
import { codeOf } from '../core/problems.js';
import { month, t } from '../core/words.js';
import { openViewer } from '../viewers/viewer.js';
import * as actions from './actions.js';
import { Grid } from './grid.js';
import { Listing } from './listing.js';
import { categories } from './tiles.js';
import { addFiles, moveIn } from './upload.js';

/** @param {Fields} query @returns {HTMLElement} */
function nothingHere(query) {
  if (query.text || query.category) {
    return emptyState('search', t('Nothing found'), t('Try other words or another kind. Search looks at names, tags and the text inside files.'));
  }
  if (query.isFavourite) return emptyState('star', t('No favourites yet'), t('Star what you want to find again quickly.'));
  if (query.isRecent) {
    return emptyState('clock', t('Nothing opened lately'),
      visit.settings.keepsRecents ? t('The files that you open will be listed here.') : t('Recent files are turned off in Settings.'));
  }
  if (query.tag) return emptyState('tag', t('Nothing has this tag'), t('Select files to tag them.'));
  return emptyState(query.folder ? 'folder' : 'picture',
    query.folder && query.folder !== '0' ? t('This folder is empty') : t('Your vault is empty'),
    t('Drop files or folders here to copy them in. To remove the originals too, move them in.'),
    button(t('Add files'), () => addFiles(query.folder, false), 'primary', 'upload'),
    button(t('Move into vault'), () => moveIn(query.folder), '', 'move'));
}

/**
 * The gallery, a folder, a tag, the favourites or the recent files.
 * @param {{folder?: string, tag?: string, isFavourite?: boolean, isRecent?: boolean, isScan?: boolean}} place
 * @param {{title: string, actions: Child, empty(): Child}} [custom] In place of the search, the filters and "Add".
 * @returns {import('../shell.js').Screen}
 */
export function libraryScreen(place, custom) {
  const usualOrder = place.isRecent ? 'opened' : (place.folder ? 'name' : 'taken');
  /** @type {Fields} */
  const query = { ...place, order: usualOrder, isReversed: usualOrder !== 'name' };
  const [title, status, empty] = [h('h1'), h('p', { class: 'muted', role: 'status' }), h('div', 'backdrop')];
  const [filters, selection, when] = [h('div', 'toolbar'), h('div', { class: 'toolbar selection', hidden: true }), h('span', 'when')];
  /** @type {Listing | undefined} */
  let loading;
  const chosen = () => [...grid.selected];
  /** @param {(ids: string[]) => Promise<unknown>} action */
  const act = (action) => async () => await action(chosen()) && grid.select([]);
  const more = async (/** @type {Event} */ event) => showMenu(event, (await actions.menuFor(chosen()))
    .map((item) => ({ ...item, run: act(async () => item.run()) })));
  /** @type {Grid} */
  const grid = new Grid(t('Files'), {
    onSelect: drawSelection,
    onMenu: more,
    onDraw: (top) => fill(when, top && query.order === 'taken' && month(top.date)),
    open: async (index, card) => (card.kind === 'folder' ? enter(card.id) : grid.moveTo(await openViewer(grid.listing, index))),
  });
  grid.isList = visit.settings.showsList;
  const search = searchBox(t('Search'), (text) => change({ text }));

  /** @param {Fields} fields */
  function change(fields) {
    Object.assign(query, fields);
    grid.select([]);
    return load(false);
  }

  /** @param {string} folder */
  function enter(folder) {
    /** @type {HTMLInputElement} */ (search.lastChild).value = '';
    return change({ folder, text: '', tag: undefined, isFavourite: undefined, isRecent: undefined });
  }

  async function drawTitle() {
    const name = custom?.title ?? query.tag ?? (query.isFavourite ? t('Favourites') : (query.isRecent ? t('Recent') : t('Library')));
    /** @type {{id: string, name: string}[]} */
    const trail = query.folder ? [{ id: '0', name: t('Folders') }, ...await call('trail', { id: query.folder })] : [{ id: '', name }];
    fill(title, trail.slice(-4).map((folder, index, all) => (index === all.length - 1 ? own(folder.name)
      : [h('button', { type: 'button', onclick: () => enter(folder.id) }, own(folder.name)), icon('next')])));
  }

  /** @param {boolean} keepsPlace @returns {Promise<unknown>} */
  async function load(keepsPlace) {
    if (loading !== grid.listing) loading?.stop.abort();
    const listing = new Listing(query);
    loading = listing;
    grid.element.setAttribute('aria-busy', 'true');
    try {
      await Promise.all([listing.at(0), drawTitle()]);
    } catch (error) {
      if (codeOf(error) === 'gone') return enter('0');
      throw error;
    }
    if (keepsPlace && grid.range.end > listing.count) await listing.settleCount();
    if (keepsPlace && grid.range.end > 0) await Promise.all([listing.at(grid.range.first), listing.at(grid.range.end - 1)]);
    if (loading !== listing) return undefined;
    grid.show(listing, keepsPlace);
    grid.element.setAttribute('aria-busy', 'false');
    fill(empty, listing.count === 0 && !listing.isSorting && (custom?.empty() ?? nothingHere(query)));
    // After the first screen is painted: counting is the one step that grows with the vault.
    await new Promise((resolve) => { setTimeout(resolve, listing.isCounted ? 0 : 250); });
    await listing.settleCount();
    grid.draw();
    const count = t('{n} item|{n} items', { n: listing.count });
    fill(status, listing.isSorting ? t('Sorting new files…') : listing.count > 0 && count);
    if (!listing.isSorting || visit.readOnly) return undefined;
    await listing.ask('examine');
    // The viewer goes on with the list that it has, and closing it refreshes this one.
    return element.isConnected && !document.querySelector('.viewer') && load(true);
  }

  function drawSelection() {
    const n = grid.selected.size;
    const hadFocus = selection.contains(document.activeElement);
    [selection.hidden, filters.hidden] = [n === 0, n > 0];
    fill(selection, iconButton('close', t('Clear the selection'), () => grid.select([])),
      h('b', { role: 'status' }, t('{n} selected', { n })), button(t('Select all'), () => grid.selectAll(), 'quiet'), h('span', 'spacer'),
      iconButton('move', t('Move'), act(actions.move)), iconButton('tag', t('Tag'), act(actions.tag)),
      iconButton('send', t('Send to another vault'), act(actions.send)),
      iconButton('trash', t('Delete'), act(actions.remove)), iconButton('more', t('More'), more));
    if (hadFocus) grid.element.focus();
  }

  /** @param {Event} event */
  function chooseOrder(event) {
    /** @param {string} label @param {string} order @param {boolean} isReversed */
    const item = (label, order, isReversed) => ({
      label, isChecked: query.order === order && query.isReversed === isReversed, run: () => change({ order, isReversed }),
    });
    showMenu(event, [place.isRecent && item(t('Last opened'), 'opened', true),
      item(t('Newest first'), 'taken', true), item(t('Oldest first'), 'taken', false), item(t('Last added'), 'added', true),
      item(t('Name'), 'name', false), item(t('Largest first'), 'size', true)]);
  }

  /** @returns {HTMLElement} */
  function layoutButton() {
    const self = iconButton(grid.isList ? 'grid' : 'list', grid.isList ? t('Show as a grid') : t('Show as a list'), () => {
      grid.isList = !grid.isList;
      grid.moveTo(grid.cursor);
      const other = layoutButton();
      self.replaceWith(other);
      other.focus();
      return visit.readOnly || changeSettings({ showsList: grid.isList });
    });
    return self;
  }

  const add = button(t('Add'), (event) => showMenu(event, [
    { label: t('Add files'), icon: 'upload', run: () => addFiles(query.folder, false) },
    { label: t('Add a folder'), icon: 'folder', run: () => addFiles(query.folder, true) },
    { label: t('Move into vault'), icon: 'move', run: () => moveIn(query.folder) },
    query.folder && { label: t('New folder'), icon: 'add', run: () => actions.newFolder(query.folder) },
  ]), 'primary', 'add');
  fill(filters, !custom && chips(t('Kind'), [['', t('All')], ...categories()], '', (kind) => change({ category: kind || undefined })),
  h('span', 'spacer'), when, !custom && iconButton('sort', t('Sort'), chooseOrder), layoutButton());
  const element = h('section', 'screen library', h('header', 'heading', h('div', 'titles', title, status), custom?.actions ?? [search, add]),
    filters, selection, h('div', 'stage', grid.element, empty));
  grid.element.addEventListener('keydown', (event) => {
    const ids = grid.selected.size > 0 ? chosen() : [grid.listing.peek(grid.cursor)?.id ?? ''].filter(Boolean);
    if (event.key === 'Escape') grid.select([]);
    if (event.key === 'Delete' && ids.length > 0) act(() => actions.remove(ids))();
    if (event.key === 'F2' && ids.length === 1) act(() => actions.rename(ids))();
  });
  load(false).then(() => document.activeElement === document.body && grid.element.focus());
  return { element, refresh: () => document.querySelector('.viewer') || load(true), folder: () => query.folder };
}
