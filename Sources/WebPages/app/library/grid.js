import { call } from '../core/api.js';
import { arrowStep, fill, h } from '../core/dom.js';
import { Listing } from './listing.js';
import { tile } from './tiles.js';

/** Browsers cap an element's height. Past this, a pixel of scrolling stands for more than one. */
const tallest = 8e6;
let made = 0;

/** A list of any length, of which only the rows in view are in the page. */
export class Grid {
  /**
   * @param {string} label
   * @param {{open?(index: number, card: Card): unknown, onSelect(): unknown, onMenu?(event: Event): unknown,
   *   onDraw?(top: Card | null | undefined): unknown}} handlers Without `open`, a click selects.
   */
  constructor(label, handlers) {
    made += 1;
    this.name = `grid${made}`;
    this.handlers = handlers;
    this.listing = new Listing({});
    this.isList = false;
    /** @type {Set<string>} In the order in which they were chosen. */
    this.selected = new Set();
    /** @type {Map<number, HTMLElement>} */
    this.cells = new Map();
    this.cursor = 0;
    this.anchor = 0;
    this.canvas = h('div', 'canvas');
    this.element = h('div', {
      class: 'grid',
      role: 'listbox',
      tabIndex: 0,
      'aria-label': label,
      'aria-multiselectable': true,
      onscroll: () => this.draw(),
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.onKey(event),
      onclick: (/** @type {MouseEvent} */ event) => this.onClick(event),
      oncontextmenu: (/** @type {MouseEvent} */ event) => this.onContextMenu(event),
    }, this.canvas);
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /** @param {Listing} listing @param {boolean} keepsPlace */
  show(listing, keepsPlace) {
    if (listing !== this.listing) this.listing.stop.abort();
    this.listing = listing;
    if (!keepsPlace) [this.element.scrollTop, this.cursor, this.anchor] = [0, 0, 0];
    this.cursor = Math.max(0, Math.min(this.cursor, listing.count - 1));
    this.draw();
  }

  get layout() {
    const [width, view] = [this.canvas.clientWidth, this.element.clientHeight];
    const columns = this.isList ? 1 : Math.max(2, Math.round(width / (width < 600 ? 125 : 180)));
    const step = this.isList ? 60 : Math.max(1, width / columns);
    const full = Math.ceil(this.listing.count / columns) * step + 24;
    const ratio = full > tallest ? (full - view) / (tallest - view) : 1;
    return { columns, step, view, ratio, height: Math.min(full, tallest), top: this.element.scrollTop * ratio };
  }

  /** The places that are in view, or nearly. */
  get range() {
    const { columns, step, view, top } = this.layout;
    const first = Math.max(0, Math.floor(top / step) - 1) * columns;
    return { first, end: Math.min(this.listing.count, (Math.ceil((top + view) / step) + 1) * columns) };
  }

  draw() {
    const { listing, element } = this;
    element.classList.toggle('list', this.isList);
    element.classList.toggle('selecting', this.selected.size > 0 || !this.handlers.open);
    this.canvas.style.height = `${this.layout.height}px`;
    const [{ columns, step, top }, { first, end }] = [this.layout, this.range];
    const shift = element.scrollTop - top;
    const spare = new Map([...this.cells.values()].map((cell) => [cell.dataset.key, cell]));
    const old = [...this.cells.values()];
    this.cells.clear();
    for (let index = first; index < end; index += 1) {
      const card = listing.peek(index);
      const key = JSON.stringify([this.isList, card ?? index]);
      const cell = spare.get(key) ?? this.canvas.appendChild(
        h('div', { class: 'cell', role: 'option', 'data-key': key }, card && tile(card, this.isList)));
      spare.delete(key);
      this.cells.set(index, cell);
      Object.assign(cell.style, {
        top: `${Math.floor(index / columns) * step + shift}px`,
        insetInlineStart: `${(100 * (index % columns)) / columns}%`,
        width: `${100 / columns}%`,
        height: `${step}px`,
      });
      Object.assign(cell, { id: `${this.name}-${index}` }).classList.toggle('cursor', index === this.cursor);
      cell.setAttribute('aria-selected', String(this.selected.has(card?.id ?? '')));
      cell.setAttribute('aria-posinset', String(index + 1));
      cell.setAttribute('aria-setsize', String(listing.count));
      // One page at a time, so that a drag of the scroll bar asks only for where it rests.
      if (card === undefined && listing.loading.size === 0) listing.at(index).then(() => this.draw());
    }
    const kept = new Set(this.cells.values());
    for (const cell of old) if (!kept.has(cell)) fill(cell).remove();
    if (this.cells.has(this.cursor)) element.setAttribute('aria-activedescendant', `${this.name}-${this.cursor}`);
    else element.removeAttribute('aria-activedescendant');
    this.handlers.onDraw?.(listing.peek(Math.round(top / step) * columns));
  }

  /** @param {number} index */
  moveTo(index) {
    this.cursor = Math.max(0, Math.min(index, this.listing.count - 1));
    const { columns, step, view, top, ratio } = this.layout;
    const y = Math.floor(this.cursor / columns) * step;
    this.element.scrollTop = Math.max(y + step - view, Math.min(top, y)) / ratio;
    this.draw();
  }

  /** @param {Iterable<string>} ids */
  select(ids) {
    this.selected = new Set(ids);
    this.draw();
    this.handlers.onSelect();
  }

  async selectAll() {
    // "All" must include the files that the gallery has not sorted in yet.
    for (let isDone = !this.listing.isSorting; !isDone;) ({ isDone } = await call('examine'));
    this.select(await call('ids', this.listing.query));
  }

  /** @param {number} index */
  async toggle(index) {
    const card = await this.listing.at(index);
    if (card && !this.selected.delete(card.id)) this.selected.add(card.id);
    this.anchor = index;
    this.select(this.selected);
  }

  /** @param {number} index */
  async extendTo(index) {
    this.select([...this.selected, ...await this.listing.ids(this.anchor, index)]);
  }

  /** @param {number} index */
  async open(index) {
    const card = await this.listing.at(index);
    return this.handlers.open ? card && this.handlers.open(index, card) : this.toggle(index);
  }

  /** @param {Event} event */
  indexAt(event) {
    return [...this.cells].find(([, cell]) => cell.contains(/** @type {Node} */ (event.target)))?.[0];
  }

  /** @param {MouseEvent} event */
  onClick(event) {
    const index = this.indexAt(event);
    if (index === undefined) return undefined;
    this.cursor = index;
    if (event.shiftKey) return this.extendTo(index);
    const isTick = /** @type {Element} */ (event.target).closest('.tick');
    return isTick || event.ctrlKey || this.selected.size > 0 ? this.toggle(index) : this.open(index);
  }

  /** @param {MouseEvent} event */
  onContextMenu(event) {
    const card = this.listing.peek(this.indexAt(event) ?? (event.target === this.element ? this.cursor : -1));
    if (!card || !this.handlers.onMenu) return;
    event.preventDefault();
    if (!this.selected.has(card.id)) this.select([card.id]);
    this.handlers.onMenu(event);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { columns, step, view } = this.layout;
    const page = columns * Math.max(1, Math.floor(view / step));
    const jump = arrowStep(event) || {
      ArrowDown: columns, ArrowUp: -columns, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity,
    }[event.key];
    if (jump) {
      this.moveTo(this.cursor + jump);
      if (event.shiftKey) this.extendTo(this.cursor);
      else this.anchor = this.cursor;
    } else if (event.key === 'Enter') this.open(this.cursor);
    else if (event.key === ' ') this.toggle(this.cursor);
    else if (event.code === 'KeyA' && event.ctrlKey) this.selectAll();
    else return;
    event.preventDefault();
  }
}
