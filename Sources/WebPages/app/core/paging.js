import { button, h } from './dom.js';
import { t } from './words.js';

/**
 * Loads a first part, and gives a button for the next, which presses itself when it comes near.
 * @param {() => Promise<boolean>} loadPart Adds a part to the page, and says if there is another.
 */
export async function paged(loadPart) {
  const more = button(t('Show more'), async () => {
    if (more.disabled) return;
    more.disabled = true;
    try {
      more.hidden = !await loadPart();
    } finally {
      more.disabled = false;
    }
  }, 'quiet');
  more.hidden = !await loadPart();
  new IntersectionObserver((entries) => entries[entries.length - 1].isIntersecting && more.click()).observe(more);
  return h('div', 'more', more);
}
