import { icon } from './icons.js';

/**
 * Makes an element. Strings only ever become text, so nothing of a vault is parsed as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Fields} [properties] A string gives its classes.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  // Or the browser would keep what was typed, for its suggestions and for restoring a session.
  if (['input', 'textarea', 'select', 'form'].includes(tag)) element.setAttribute('autocomplete', 'off');
  const all = typeof properties === 'string' ? { class: properties } : properties;
  for (const [name, value] of Object.entries(all)) {
    if (value === undefined) continue;
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (/^(class|role|for|aria-.*|data-.*)$/.test(name)) element.setAttribute(name, value);
    else Object.assign(element, { [name]: value });
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @template {Element} Parent
 * @param {Parent} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {any[]} */ (children).flat(8).filter(Boolean));
  return element;
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {string} [style] Any of "primary", "danger" and "quiet".
 * @param {string} [symbol]
 */
export function button(label, onclick, style = '', symbol = '') {
  return h('button', { type: 'button', class: `button ${style}`, onclick }, symbol && icon(symbol), label);
}

/**
 * @param {string} symbol
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 */
export function iconButton(symbol, label, onclick) {
  return h('button', { type: 'button', class: 'icon-button', 'aria-label': label, title: label, onclick },
    icon(symbol));
}

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {[string, string][]} options Values and their labels.
 * @param {string} current
 * @param {(value: string) => unknown} choose
 */
export function chips(label, options, current, choose) {
  const all = options.map(([value, text]) => h('button', {
    type: 'button',
    class: 'chip',
    'aria-pressed': value === current,
    onclick: (/** @type {Event} */ event) => {
      for (const chip of all) chip.setAttribute('aria-pressed', String(chip === event.currentTarget));
      return choose(value);
    },
  }, text));
  return h('div', { class: 'chips', role: 'group', 'aria-label': label }, all);
}

/**
 * What a screen says when it has nothing to show.
 * @param {string} symbol
 * @param {string} title
 * @param {string} text
 * @param {Child[]} actions
 */
export function emptyState(symbol, title, text, ...actions) {
  return h('div', 'empty', h('div', 'badge', icon(symbol)), h('h2', {}, title), h('p', {}, text),
    h('div', 'row', actions));
}

/**
 * @param {string} label
 * @param {(text: string) => unknown} search Called as the user types.
 */
export function searchBox(label, search) {
  let timer = 0;
  const input = h('input', {
    type: 'search',
    placeholder: label,
    'aria-label': label,
    oninput: () => {
      clearTimeout(timer);
      timer = setTimeout(() => search(input.value.trim()), 140);
    },
  });
  return h('label', 'search', icon('search'), input);
}

/**
 * A user's own text, which may run in another direction than the page.
 * @param {string} text
 */
export const own = (text) => h('bdi', {}, text);

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => { setTimeout(resolve, milliseconds); });

/**
 * 1 for the arrow that points along the line, -1 for the other, else 0.
 * @param {KeyboardEvent} event
 */
export function arrowStep(event) {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key] ?? 0;
  return document.dir === 'rtl' ? -step : step;
}

/**
 * Whether the key goes to a control that has its own use for it.
 * @param {Event} event
 */
export const isForControl = (event) =>
  event.target instanceof Element && event.target.matches('input, textarea, select, video, audio');
