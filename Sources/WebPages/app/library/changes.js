/** Tells the screen that is showing about what happened elsewhere in the page. */
export const changes = new EventTarget();

export const noteChange = () => changes.dispatchEvent(new Event('change'));

/**
 * Shows a folder.
 * @param {string} id
 */
export function reveal(id) {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  changes.dispatchEvent(new CustomEvent('reveal', { detail: id }));
}
