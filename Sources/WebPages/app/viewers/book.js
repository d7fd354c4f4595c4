import { call, content, visit } from '../core/api.js';
import { arrowStep, emptyState, fill, h, iconButton } from '../core/dom.js';
import { withPasswords } from '../core/forms.js';
import { showMenu } from '../core/overlays.js';
import { describe } from '../core/problems.js';
import { Saver } from '../core/saver.js';
import { t } from '../core/words.js';
import { loadImage, zoomFrame } from './zoom.js';

/**
 * The paged reader, for a PDF, a comic or a folder of pictures.
 * @param {Card} card
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function bookView({ id }, signal) {
  /** @type {{pages: number, page: number, bookmarks: number[], isFinished: boolean}} */
  const { pages, ...reading } = await withPasswords(() => call('book', { id }, { signal }));
  const saver = new Saver(async () => visit.readOnly || call('reading', { id, ...reading }));
  signal.addEventListener('abort', () => saver.finish());
  const usualSide = Math.min(2400, Math.round(Math.max(1400, innerHeight * devicePixelRatio)));
  let side = usualSide;
  /** @type {Map<string, Promise<HTMLImageElement>>} This page and its neighbours: the browser caches nothing. */
  let images = new Map();
  let shown = '';
  const zoom = zoomFrame((scale) => {
    side = scale > 1.2 ? Math.min(4800, usualSide * 2.5) : usualSide;
    return draw();
  });
  const label = h('span', { class: 'page-number', role: 'status' });
  const slider = h('input', {
    type: 'range',
    min: 1,
    max: pages,
    'aria-label': t('Page'),
    oninput: () => fill(label, t('{page} of {pages}', { page: slider.valueAsNumber, pages })),
    onchange: () => turnTo(slider.valueAsNumber),
  });
  const mark = iconButton('bookmark', t('Bookmark this page'), toggleBookmark);
  const finished = iconButton('check', t('Finished'), () => change({ isFinished: !reading.isFinished }));

  /** @param {Partial<typeof reading>} fields */
  function change(fields) {
    Object.assign(reading, fields);
    saver.note();
    return draw();
  }

  function toggleBookmark() {
    const others = reading.bookmarks.filter((page) => page !== reading.page);
    return change({ bookmarks: others.length < reading.bookmarks.length ? others : [...others, reading.page].sort((a, b) => a - b) });
  }

  /** @param {number} wanted */
  function turnTo(wanted) {
    const page = Math.max(1, Math.min(pages, wanted));
    zoom.element.scrollTop = 0;
    return change({ page, isFinished: reading.isFinished || (page === pages && page === reading.page + 1) });
  }

  async function draw() {
    const { page } = reading;
    slider.valueAsNumber = page;
    fill(label, t('{page} of {pages}', { page, pages }));
    mark.setAttribute('aria-pressed', String(reading.bookmarks.includes(page)));
    finished.setAttribute('aria-pressed', String(reading.isFinished));
    const address = (/** @type {number} */ number) => content('page', id, number, Math.round(side));
    const load = (/** @type {number} */ number) => {
      const image = images.get(address(number)) ?? loadImage(address(number), t('Page {page}', { page: number }));
      images.set(address(number), image);
      return image;
    };
    const wanted = address(page);
    if (shown === wanted) return;
    shown = wanted;
    images = new Map([...images].filter(([key]) => [page - 1, page, page + 1].map(address).includes(key)));
    try {
      const image = await load(page);
      if (shown !== wanted) return;
      zoom.show(image);
      if (page < pages) load(page + 1).catch(() => {});
    } catch (error) {
      if (shown === wanted) fill(zoom.element, emptyState('warning', t('This page cannot be shown'), describe(error)));
    }
  }

  const listBookmarks = (/** @type {Event} */ event) => showMenu(event, reading.bookmarks.length > 0
    ? reading.bookmarks.map((page) => ({ label: t('Page {page}', { page }), icon: 'bookmark', run: () => turnTo(page) }))
    : [{ label: t('Bookmark this page'), icon: 'bookmark', run: toggleBookmark }]);
  await draw();
  return {
    element: h('div', 'fills book', zoom.element, h('div', 'controls',
      h('div', 'row pager', iconButton('previous', t('Previous page'), () => turnTo(reading.page - 1)), slider,
        iconButton('next', t('Next page'), () => turnTo(reading.page + 1)), label),
      h('div', 'row', zoom.buttons, mark, iconButton('list', t('Bookmarks'), listBookmarks), finished))),
    focused: zoom.element,
    onKey(event) {
      if (zoom.onKey(event)) return true;
      const jump = arrowStep(event) || { PageDown: 1, PageUp: -1, Home: -pages, End: pages }[event.key];
      if (jump) turnTo(reading.page + jump);
      else if (event.code === 'KeyB') toggleBookmark();
      else return false;
      return true;
    },
  };
}
