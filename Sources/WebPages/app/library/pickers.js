import { call } from '../core/api.js';
import { button, emptyState, fill, h, iconButton, own, searchBox } from '../core/dom.js';
import { icon } from '../core/icons.js';
import { notice, showSheet } from '../core/overlays.js';
import { size, t } from '../core/words.js';
import { newFolder } from './actions.js';
import { Grid } from './grid.js';
import { Listing } from './listing.js';

/**
 * Shows a sheet, and says whether it was closed with `confirm`.
 * @param {string} title
 * @param {HTMLElement} confirm
 * @param {Child} beside
 * @param {Child[]} children
 */
async function choose(title, confirm, beside, ...children) {
  const { dialog, closed } = showSheet(title, 'wide picker', children, h('footer', {}, beside, confirm));
  confirm.addEventListener('click', () => dialog.close('chosen'));
  await closed;
  return dialog.returnValue === 'chosen';
}

/** @param {string} symbol @param {string} name @param {() => unknown} onclick @param {Child} [detail] */
const entry = (symbol, name, onclick, detail) =>
  h('button', { type: 'button', class: 'entry', onclick }, icon(symbol), h('div', 'words', own(name)), detail);

/**
 * A folder of the vault.
 * @param {string} title
 * @param {string} submit
 * @returns {Promise<string | undefined>}
 */
export async function pickFolder(title, submit) {
  const [crumbs, list] = [h('div', 'row crumbs'), h('ul', { class: 'rows scrolls', tabIndex: -1 })];
  let folder = '0';
  /** @param {string} id */
  async function enter(id) {
    /** @type {[Card[], Card[]]} */
    const [trail, folders] = await Promise.all([call('trail', { id }), call('folders', { folder: id })]);
    folder = id;
    fill(crumbs, [{ id: '0', name: t('Folders') }, ...trail].map((one, index) =>
      [index > 0 && icon('next'), button(one.name, () => enter(one.id), 'quiet')]));
    fill(list, folders.map((one) => h('li', {}, entry('folder', one.name, () => enter(one.id), icon('next')))),
      folders.length === 0 && h('li', 'muted', t('No folders here.'))).focus();
  }
  await enter(folder);
  const add = button(t('New folder'), async () => enter((await newFolder(folder))?.id ?? folder), 'quiet', 'add');
  return await choose(title, button(submit, () => {}, 'primary'), add, crumbs, list) ? folder : undefined;
}

/**
 * Photos of the vault, in the order in which they were chosen.
 * @param {string} submit
 */
export async function pickPhotos(submit) {
  const confirm = button(submit, () => {}, 'primary');
  const [count, empty] = [h('span', { role: 'status' }), h('div', 'backdrop')];
  const grid = new Grid(t('Photos'), {
    onSelect: () => {
      confirm.disabled = grid.selected.size === 0;
      fill(count, t('{n} selected', { n: grid.selected.size }));
    },
  });
  /** @param {string} text */
  async function load(text) {
    const listing = new Listing({ category: 'photo', text });
    await listing.ask('examine').catch(() => {});
    await listing.at(0);
    await listing.settleCount();
    grid.show(listing, false);
    fill(empty, listing.count === 0 && emptyState('picture', t('No photos'), t('Add some in the library first.')));
  }
  grid.select([]);
  load('');
  const isChosen = await choose(t('Choose photos'), confirm, count, searchBox(t('Search'), load), h('div', 'stage', grid.element, empty));
  return isChosen ? [...grid.selected] : [];
}

/**
 * Files or a folder of this computer, as the agent lists them.
 * @param {{title: string, submit: string, wants: 'folder' | 'file' | 'many', warning?: string}} options
 * @returns {Promise<{places: string[], path: string} | undefined>}
 */
export async function pickOnDisk({ title, submit, wants, warning }) {
  /** @typedef {{place: string, name: string, isFolder: boolean, size: number}} Entry */
  const confirm = button(submit, () => {}, 'primary');
  const [list, drives] = [h('ul', { class: 'rows scrolls', tabIndex: -1 }), h('span', 'row')];
  const address = h('input', { dir: 'ltr', 'aria-label': t('Folder'), onchange: () => enter({ typed: address.value }) });
  const hidden = h('input', { type: 'checkbox', onchange: () => enter({ place: here.place }) });
  /** @type {Set<string>} */
  const chosen = new Set();
  /** @type {{place: string, path: string, parent: string, isCut: boolean, drives: Entry[], entries: Entry[]}} */
  let here = { place: '', path: '', parent: '', isCut: false, drives: [], entries: [] };

  /** @param {Entry} file */
  function row({ place, name, isFolder, size: bytes }) {
    const box = (wants === 'many' || (wants === 'file' && !isFolder)) && h('input', {
      type: wants === 'many' ? 'checkbox' : 'radio',
      name: 'place',
      'aria-label': name,
      onchange: () => {
        if (wants === 'file') chosen.clear();
        if (!chosen.delete(place)) chosen.add(place);
        confirm.disabled = chosen.size === 0;
      },
    });
    if (isFolder) return h('li', {}, box, entry('folder', name, () => enter({ place }), icon('next')));
    return box && h('li', {}, h('label', 'entry', box, icon('other'), h('div', 'words', own(name)), h('small', {}, size(bytes))));
  }

  /** @param {Fields} where */
  async function enter(where) {
    here = await call('disk/list', { ...where, showsHidden: hidden.checked });
    // Only what is in view can be chosen, so that nothing is moved by mistake.
    chosen.clear();
    confirm.disabled = wants !== 'folder';
    address.value = here.path;
    fill(drives, here.drives.map(({ name, place }) => button(name, () => enter({ place }), 'quiet', 'drive')));
    const rows = here.entries.map(row).filter(Boolean);
    fill(list, rows, rows.length === 0 && h('li', 'muted', t('Nothing to choose here.')),
      here.isCut && h('li', 'muted', t('This folder holds more than can be listed. You can choose all of it from the folder above.')));
    list.scrollTop = 0;
    list.focus();
  }

  await enter({});
  const all = wants === 'many' && button(t('Select all'), () => {
    for (const box of list.querySelectorAll('input')) if (!box.checked) box.click();
  }, 'quiet');
  const isChosen = await choose(title, confirm, h('span', 'row', all, h('label', 'check', hidden, h('span', {}, t('Hidden files')))),
    h('div', 'row address', iconButton('back', t('Folder above'), () => enter({ place: here.parent })),
      iconButton('home', t('Home folder'), () => enter({})), address, drives),
    list, warning && notice('warning', warning));
  return isChosen ? { places: wants === 'folder' ? [here.place] : [...chosen], path: here.path } : undefined;
}
