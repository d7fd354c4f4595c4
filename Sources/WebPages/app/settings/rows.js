import { h } from '../core/dom.js';
import { icon } from '../core/icons.js';

/** @param {string} title @param {Child[]} rows */
export const section = (title, ...rows) => h('section', 'group', h('h2', {}, title), h('ul', 'card rows', rows));

/** @param {Child} title @param {string} hint */
const words = (title, hint) => h('div', 'words wraps', title, hint && h('small', {}, hint));

/** @param {string} symbol @param {Child} title @param {string} hint @param {Child} [control] */
export const row = (symbol, title, hint, control) => h('li', { 'data-symbol': symbol }, icon(symbol), words(title, hint), control);

/** @param {string} symbol @param {string} title @param {string} hint @param {() => unknown} onclick */
export const actionRow = (symbol, title, hint, onclick) =>
  h('li', {}, h('button', { type: 'button', class: 'entry', onclick }, icon(symbol), words(title, hint), icon('next')));

/**
 * It goes back if `change` fails or gives false.
 * @param {string} symbol
 * @param {string} title
 * @param {string} hint
 * @param {boolean} isOn
 * @param {(isOn: boolean) => Promise<unknown>} change
 */
export function switchRow(symbol, title, hint, isOn, change) {
  const box = h('input', { type: 'checkbox', role: 'switch', checked: isOn, onchange: async () => {
    const wanted = box.checked;
    let isDone = false;
    try {
      isDone = await change(wanted) !== false;
    } finally {
      box.checked = isDone === wanted;
    }
  } });
  return h('li', {}, h('label', 'entry', icon(symbol), words(title, hint), box));
}

/**
 * @param {string} symbol
 * @param {string} title
 * @param {[string, string][]} options
 * @param {string} current
 * @param {(value: string) => unknown} change
 */
export function choiceRow(symbol, title, options, current, change) {
  const select = h('select', { onchange: () => change(select.value) },
    options.map(([value, label]) => h('option', { value, selected: value === current }, label)));
  return h('li', {}, h('label', 'entry', icon(symbol), words(title, ''), select));
}
