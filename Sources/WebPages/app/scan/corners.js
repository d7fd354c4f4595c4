import { h } from '../core/dom.js';
import { svg } from '../core/icons.js';
import { t } from '../core/words.js';

/**
 * Corners are fractions of the photo's width and height, clockwise from the top left.
 * @returns {Corner[]}
 */
export const wholePhoto = () => [{ x: 0, y: 0 }, { x: 1, y: 0 }, { x: 1, y: 1 }, { x: 0, y: 1 }];

/** A page's edges, to lie over a photo. */
export function outline() {
  const polygon = svg('polygon', {});
  return {
    element: svg('svg', { class: 'outline', viewBox: '0 0 1 1', preserveAspectRatio: 'none', 'aria-hidden': 'true' }, polygon),
    draw: (/** @type {Corner[]} */ corners) => polygon.setAttribute('points', corners.map(({ x, y }) => `${x},${y}`).join(' ')),
  };
}

/**
 * A photo with four handles, which the pointer or the arrow keys move.
 * @param {HTMLImageElement} image
 * @param {Corner[]} corners Changed in place.
 * @param {() => unknown} onChange
 */
export function cornerEditor(image, corners, onChange) {
  const edge = outline();
  const names = [t('Top left corner'), t('Top right corner'), t('Bottom right corner'), t('Bottom left corner')];
  const handles = corners.map((corner, index) => {
    const handle = h('button', { type: 'button', class: 'handle', 'aria-label': names[index] });
    const place = (/** @type {number} */ x, /** @type {number} */ y) => {
      Object.assign(corner, { x: Math.max(0, Math.min(1, x)), y: Math.max(0, Math.min(1, y)) });
      Object.assign(handle.style, { left: `${100 * corner.x}%`, top: `${100 * corner.y}%` });
      edge.draw(corners);
    };
    handle.addEventListener('pointerdown', (event) => handle.setPointerCapture(event.pointerId));
    handle.addEventListener('pointermove', (event) => {
      const box = image.getBoundingClientRect();
      if (handle.hasPointerCapture(event.pointerId)) place((event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height);
    });
    handle.addEventListener('lostpointercapture', onChange);
    handle.addEventListener('keydown', (event) => {
      const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!move) return;
      event.preventDefault();
      const step = event.shiftKey ? 0.03 : 0.005;
      place(corner.x + step * move[0], corner.y + step * move[1]);
    });
    handle.addEventListener('keyup', (event) => event.key.startsWith('Arrow') && onChange());
    place(corner.x, corner.y);
    return handle;
  });
  const photo = h('div', 'photo', image, edge.element, handles);
  photo.style.setProperty('--ratio', String(image.naturalWidth / image.naturalHeight));
  return photo;
}
