import { call, visit } from './core/api.js';
import { button, fill, h, iconButton, own } from './core/dom.js';
import { lock } from './core/guard.js';
import { icon } from './core/icons.js';
import { notice, toast } from './core/overlays.js';
import { number, t } from './core/words.js';
import { journalScreen } from './journal/journal.js';
import { changes } from './library/changes.js';
import { libraryScreen } from './library/library.js';
import { acceptDrops } from './library/upload.js';
import { scanScreen } from './scan/scans.js';
import { settingsScreen } from './settings/settings.js';
import { storageScreen } from './storage.js';

/**
 * A screen. `refresh` runs when the vault may have changed, and `folder` is where drops go.
 * @typedef {{element: HTMLElement, refresh?(): unknown, folder?(): string | undefined}} Screen
 */

/** The sidebar, and one screen beside it. No screen has an address, so none enters the history. */
export function showShell() {
  const [main, links, tags] = [h('main'), h('div', 'links'), h('div', 'links')];
  const [sidebar, bar] = [h('nav', 'sidebar'), h('header', 'top-bar')];
  const shell = h('div', 'shell private', bar, sidebar, h('div', { class: 'scrim', onclick: () => toggle(false) }), main);
  /** @type {Screen} */
  let screen;
  let current = '';

  /** @param {boolean} isOpen The sidebar of a narrow window. */
  function toggle(isOpen) {
    shell.classList.toggle('open', isOpen);
    main.inert = isOpen;
    if (isOpen) sidebar.querySelector('button')?.focus();
  }

  /** @param {string} name @param {() => Screen} make */
  function go(name, make) {
    [current, screen] = [name, make()];
    toggle(false);
    fill(main, visit.readOnly && notice('warning', t('The store cannot be written, so it is open read-only.')), screen.element);
    for (const one of sidebar.querySelectorAll('[data-screen]')) {
      one.setAttribute('aria-current', String(one.getAttribute('data-screen') === name));
    }
  }

  /** @param {string} name @param {string} symbol @param {Child} label @param {() => Screen} make @param {number} [count] */
  const link = (name, symbol, label, make, count) => h('button', {
    type: 'button', 'data-screen': name, 'aria-current': name === current, onclick: () => go(name, make),
  }, icon(symbol), h('span', {}, label), count !== undefined && h('small', {}, number(count)));

  async function drawTags() {
    /** @type {{name: string, count: number}[]} */
    const all = await call('tags');
    fill(tags, all.length > 0 && h('h2', {}, t('Tags')), all.slice(0, 300).map(({ name, count }) =>
      link(`tag ${name}`, 'tag', own(name), () => libraryScreen({ tag: name }), count)));
  }

  function draw() {
    const brand = () => h('div', 'brand', h('img', { src: '/icon.svg', alt: '' }), own(visit.settings.label || 'mvault'));
    fill(links,
      link('all', 'picture', t('Library'), () => libraryScreen({})),
      link('folders', 'folder', t('Folders'), () => libraryScreen({ folder: '0' })),
      link('favourites', 'star', t('Favourites'), () => libraryScreen({ isFavourite: true })),
      link('recent', 'clock', t('Recent'), () => libraryScreen({ isRecent: true })),
      h('hr'),
      link('journal', 'note', t('Journal'), journalScreen),
      link('scan', 'scan', t('Scan'), scanScreen),
      link('storage', 'chart', t('Storage'), storageScreen),
      link('settings', 'settings', t('Settings'), () => settingsScreen(draw)));
    fill(sidebar, brand(), h('div', 'scrolls', links, tags), button(t('Lock'), lock, '', 'lock'));
    fill(bar, iconButton('menu', t('Menu'), () => toggle(true)), brand(), iconButton('lock', t('Lock'), lock));
    drawTags();
  }

  const refresh = () => Promise.all([drawTags(), screen.refresh?.()]);
  changes.addEventListener('change', refresh);
  changes.addEventListener('reveal', (event) =>
    go('folders', () => libraryScreen({ folder: /** @type {CustomEvent} */ (event).detail })));
  // The command line or a mounted folder may have changed the vault meanwhile.
  addEventListener('focus', () => shell.isConnected && refresh());
  addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && main.inert) toggle(false);
    if (event.code !== 'KeyF' || !event.ctrlKey || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    /** @type {HTMLElement | null} */ (main.querySelector('[type=search]'))?.focus();
  });
  acceptDrops(() => screen.folder?.());
  fill(document.body, shell);
  go('all', () => libraryScreen({}));
  draw();
  const n = visit.wrongPINs ?? 0;
  if (n > 0) toast(t('{n} wrong PIN since the last unlock.|{n} wrong PINs since the last unlock.', { n }));
}
