import { changeAppearance } from '../core/appearance.js';
import { button, fill, h } from '../core/dom.js';

/**
 * Shows a screen that comes before any vault.
 * @param {{isPrivate?: boolean, step?: number, redraw?: () => unknown}} options With `redraw` it
 *   offers the other language. `step` is how far the first run is.
 * @param {Child[]} children
 */
export function showGate({ isPrivate, step, redraw }, ...children) {
  const other = document.documentElement.lang === 'ar' ? 'en' : 'ar';
  const language = redraw && button(other === 'ar' ? 'العربية' : 'English', async () => {
    await changeAppearance({ language: other });
    redraw();
  }, 'quiet language', 'globe');
  if (language) language.lang = other;
  const steps = step !== undefined && h('div', { class: 'steps', 'aria-hidden': true },
    [0, 1, 2, 3].map((index) => h('i', index <= step ? 'done' : '')));
  const card = h('div', { class: 'gate-card', tabIndex: -1 }, steps, children);
  fill(document.body, h('main', isPrivate ? 'gate private' : 'gate', card, language));
  /** @type {HTMLElement} */ (card.querySelector('input, .primary') ?? card).focus();
}

// Typing reaches the PIN pad even after a click beside it.
addEventListener('keydown', (event) => {
  const isAdrift = [document.body, document.querySelector('.gate-card')].includes(document.activeElement);
  if (isAdrift && event.key.length === 1) /** @type {HTMLElement | null} */ (document.querySelector('.pin'))?.focus();
}, true);

export const logo = () => h('img', { class: 'logo', src: '/icon.svg', alt: '' });
