import { content } from '../core/api.js';
import { fill, h, iconButton } from '../core/dom.js';
import { Problem } from '../core/problems.js';
import { t } from '../core/words.js';

const closest = 8;

/**
 * A picture that is ready to be drawn.
 * @param {string} address
 * @param {string} label
 */
export async function loadImage(address, label) {
  const image = h('img', { src: address, alt: label, draggable: false });
  try {
    await image.decode();
    return image;
  } catch (error) {
    // An element does not say why it failed.
    const response = await fetch(address);
    throw new Problem(response.ok ? { code: 'unreadable' } : await response.json());
  }
}

/**
 * A frame whose picture fits it at first, and can be enlarged and dragged.
 * @param {(scale: number) => unknown} [onZoom]
 */
export function zoomFrame(onZoom) {
  const frame = h('div', { class: 'zoom', dir: 'ltr', tabIndex: 0, role: 'group', 'aria-label': t('Picture') });
  let [image, scale] = [h('img'), 1];

  function layOut() {
    const fit = Math.min(frame.offsetWidth / image.naturalWidth, frame.offsetHeight / image.naturalHeight, 2);
    image.style.width = `${Math.floor(image.naturalWidth * fit * scale)}px`;
    frame.classList.toggle('close', scale > 1);
  }

  /**
   * Keeps what is under the pointer, or else in the middle, where it is.
   * @param {number} wanted
   * @param {MouseEvent} [pointer]
   */
  function zoomTo(wanted, pointer) {
    const [outer, before] = [frame.getBoundingClientRect(), image.getBoundingClientRect()];
    const [x, y] = pointer ? [pointer.clientX, pointer.clientY] : [outer.x + outer.width / 2, outer.y + outer.height / 2];
    scale = Math.max(1, Math.min(closest, wanted));
    layOut();
    const after = image.getBoundingClientRect();
    frame.scrollBy(after.x + ((x - before.x) / before.width) * after.width - x, after.y + ((y - before.y) / before.height) * after.height - y);
    onZoom?.(scale);
  }

  frame.addEventListener('wheel', (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomTo(scale * 1.002 ** -event.deltaY, event);
  }, { passive: false });
  frame.addEventListener('dblclick', (event) => zoomTo(scale > 1 ? 1 : 2.5, event));
  frame.addEventListener('pointermove', (event) => {
    if (event.buttons === 1 && event.pointerType === 'mouse') frame.scrollBy(-event.movementX, -event.movementY);
  });
  new ResizeObserver(layOut).observe(frame);
  return {
    element: frame,
    buttons: [iconButton('zoomOut', t('Zoom out'), () => zoomTo(scale / 1.5)), iconButton('zoomIn', t('Zoom in'), () => zoomTo(scale * 1.5))],
    /** @param {HTMLImageElement} picture */
    show(picture) {
      image = picture;
      layOut();
      fill(frame, image);
    },
    /** @param {KeyboardEvent} event */
    onKey(event) {
      const wanted = { '+': scale * 1.5, '=': scale * 1.5, '-': scale / 1.5, 0: 1 }[event.key];
      const pan = frame.scrollWidth > frame.clientWidth && { ArrowLeft: -80, ArrowRight: 80 }[event.key];
      if (wanted) zoomTo(wanted);
      if (pan) frame.scrollBy(pan, 0);
      return Boolean(wanted || pan);
    },
  };
}

/** @param {Card} card @returns {Promise<View>} */
export async function pictureView(card) {
  const zoom = zoomFrame();
  zoom.show(await loadImage(content('picture', card.id), card.name));
  return { element: h('div', 'fills', zoom.element, h('div', 'controls floats', zoom.buttons)), onKey: zoom.onKey, focused: zoom.element };
}
