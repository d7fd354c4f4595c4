import { content } from '../core/api.js';
import { h, own } from '../core/dom.js';
import { icon } from '../core/icons.js';
import { date, size, t } from '../core/words.js';

/** A browser has six connections to a host, and the page's other requests need some. */
const mostAtOnce = 3;
/** @type {HTMLImageElement[]} */
const waiting = [];
/** @type {Set<string>} */
const hopeless = new Set();
let running = 0;

function loadNext() {
  while (running < mostAtOnce && waiting.length > 0) {
    const [image] = waiting.splice(0, 1);
    const { id = '' } = image.dataset;
    if (!image.isConnected) continue;
    running += 1;
    const finish = (/** @type {Event | string} */ event) => {
      if (/** @type {Event} */ (event).type === 'load') image.classList.add('loaded');
      else hopeless.add(id);
      running -= 1;
      loadNext();
    };
    Object.assign(image, { onload: finish, onerror: finish, src: content('thumbnail', id) });
  }
}

const arrivals = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    arrivals.unobserve(target);
    waiting.push(/** @type {HTMLImageElement} */ (target));
  }
  loadNext();
}, /** @type {IntersectionObserverInit} */ ({ scrollMargin: '300px' }));

/**
 * The kinds that the library filters by, with their names.
 * @returns {[string, string][]}
 */
export const categories = () => [['photo', t('Photos')], ['video', t('Videos')], ['document', t('Documents')],
  ['audio', t('Audio')], ['note', t('Notes')], ['other', t('Other')]];

/** @param {Card} card */
export const isComic = (card) => card.kind === 'archive' && /\.cb[zr7t]$/i.test(card.name);

/** @param {Card} card */
export const nameOf = (card) => card.title || card.name;

/** @param {Card} card */
export const symbolOf = (card) => (isComic(card) ? 'book' : card.kind);

/**
 * The kind's icon, and over it the item's thumbnail once that has come.
 * @param {Card} card
 */
export function thumbnail(card) {
  const hasPicture = (['picture', 'video', 'pdf'].includes(card.kind) || isComic(card)) && !hopeless.has(card.id);
  const image = hasPicture && h('img', { alt: '', draggable: false, 'data-id': card.id });
  if (image) arrivals.observe(image);
  return h('div', { class: 'thumbnail', 'data-kind': card.kind }, icon(symbolOf(card)), image);
}

/**
 * What a grid or a list shows of an item.
 * @param {Card} card
 * @param {boolean} isRow
 * @returns {Child}
 */
export function tile(card, isRow) {
  const star = card.favourite && h('span', { class: 'mark star', role: 'img', 'aria-label': t('Favourite') }, icon('star'));
  const tick = h('span', 'tick', icon('check'));
  if (isRow) {
    return [tick, thumbnail(card),
      h('div', 'words', own(nameOf(card)), card.place && h('small', {}, own(card.place))), star,
      h('small', 'date', date(card.date)), h('small', 'size', card.kind !== 'folder' && size(card.size))];
  }
  const isVisual = ['picture', 'video'].includes(card.kind);
  return [thumbnail(card), h('div', isVisual ? 'caption over' : 'caption', own(nameOf(card))),
    card.kind === 'video' && h('span', 'mark film', icon('video')), star, tick];
}
