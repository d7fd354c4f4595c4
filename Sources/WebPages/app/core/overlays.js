import { button, h, iconButton, own } from './dom.js';
import { icon } from './icons.js';
import { explain } from './problems.js';
import { t } from './words.js';

/**
 * Shows a modal dialog, which is removed when it closes.
 * @param {string} classes
 * @param {string} label
 * @param {Child[]} children
 */
export function showDialog(classes, label, ...children) {
  const dialog = h('dialog', { class: classes, 'aria-label': label }, children);
  const closed = new Promise((resolve) => {
    dialog.addEventListener('close', () => resolve(dialog.remove()));
  });
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, closed };
}

/**
 * A dialog with a title and a way to close it.
 * @param {string} title
 * @param {string} classes
 * @param {Child[]} children
 */
export function showSheet(title, classes, ...children) {
  const close = iconButton('close', t('Close'), () => sheet.dialog.close());
  const sheet = showDialog(`sheet ${classes}`, title, h('header', {}, h('h2', {}, title), close), children);
  return sheet;
}

/** @param {string} text @param {{label: string, run(): unknown}} [action] */
export function toast(text, action) {
  if (!text) return;
  document.querySelector('.toast')?.remove();
  const words = h('span', { role: 'status' });
  const note = h('div', 'toast', words, action && button(action.label, () => {
    note.remove();
    return action.run();
  }, 'quiet'));
  // Only what is inside the top dialog can be reached.
  ([...document.querySelectorAll('dialog[open]:not(.menu)')].pop() ?? document.body).append(note);
  // Screen readers announce a change, and not an arrival.
  setTimeout(() => { words.textContent = text; }, 20);
  const expire = () => (note.matches(':hover, :focus-within') ? setTimeout(expire, 2000) : note.remove());
  setTimeout(expire, 4000 + 50 * text.length);
}

/**
 * @param {Event} event The click on its button, or a right click.
 * @param {(MenuItem | false | undefined)[]} items
 */
export function showMenu(event, items) {
  const rows = items.flatMap((item) => (item ? [h('button', {
    type: 'button',
    role: item.isChecked === undefined ? 'menuitem' : 'menuitemradio',
    class: item.isDanger ? 'danger' : '',
    'aria-checked': item.isChecked,
    onclick: async () => {
      dialog.close();
      await closed;
      return item.run();
    },
  }, icon(item.icon ?? 'check'), item.label)] : []));
  const { dialog, closed } = showDialog('menu', t('Menu'), h('div', { role: 'menu' }, rows));
  const box = event instanceof MouseEvent && event.type === 'contextmenu'
    ? new DOMRect(event.clientX, event.clientY, 0, 0)
    : /** @type {Element} */ (event.target).closest('button')?.getBoundingClientRect() ?? new DOMRect();
  const start = (document.dir === 'rtl') === (box.width > 0) ? box.left : box.right - dialog.offsetWidth;
  dialog.style.left = `${Math.max(8, Math.min(start, innerWidth - dialog.offsetWidth - 8))}px`;
  dialog.style.top = `${Math.max(8, Math.min(box.bottom + 4, innerHeight - dialog.offsetHeight - 8))}px`;
  dialog.addEventListener('click', (click) => click.target === dialog && dialog.close());
  dialog.addEventListener('keydown', (key) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key.key];
    const index = rows.findIndex((row) => row === document.activeElement);
    if (step) rows[(index + step + rows.length) % rows.length].focus();
  });
}

/**
 * Says what was left out, and why.
 * @param {Trouble[]} skipped
 */
export async function showSkipped(skipped) {
  if (skipped.length === 0) return;
  await showSheet(t('Some files were left out'), '', h('ul', 'rows scrolls', skipped.map((trouble) =>
    h('li', {}, h('div', 'words', own(trouble.path ?? ''), h('small', {}, explain(trouble))))))).closed;
}

/** @param {string} symbol @param {Child[]} children */
export const notice = (symbol, ...children) => h('p', { class: 'notice', 'data-symbol': symbol }, icon(symbol), h('span', {}, children));
