import { call } from '../core/api.js';

const pageSize = 100;
const pagesKept = 12;

/** The items that meet a query. It holds only a few pages of them, however many there are. */
export class Listing {
  /** @param {Fields} query */
  constructor(query) {
    this.query = { ...query, listing: crypto.randomUUID() };
    this.stop = new AbortController();
    /** Until `settleCount`, only as many as the first page shows. */
    this.count = 0;
    this.isCounted = false;
    /** Whether some files are not in it yet, because their kind is not known. */
    this.isSorting = false;
    /** @type {Map<number, {items: (Card | null)[], end?: string[]}>} */
    this.pages = new Map();
    /** @type {Map<number, Promise<void>>} */
    this.loading = new Map();
  }

  /** @param {string} name @param {Fields} [fields] */
  ask(name, fields) {
    return call(name, { ...this.query, ...fields }, { signal: this.stop.signal });
  }

  async settleCount() {
    if (!this.isCounted) this.count = await this.ask('count');
    this.isCounted = true;
  }

  /**
   * Undefined while its page is not here.
   * @param {number} index
   */
  peek(index) {
    const page = this.pages.get(Math.floor(index / pageSize));
    return page && (page.items[index % pageSize] ?? null);
  }

  /** @param {number} index */
  async at(index) {
    const number = Math.floor(index / pageSize);
    if (!this.pages.has(number)) {
      const loaded = this.loading.get(number) ?? this.load(number).finally(() => this.loading.delete(number));
      this.loading.set(number, loaded);
      await loaded;
    }
    return this.peek(index) ?? null;
  }

  /** @param {number} number */
  async load(number) {
    const start = number * pageSize;
    const page = await this.ask('list', { start, limit: pageSize, after: this.pages.get(number - 1)?.end });
    this.pages.set(number, page);
    this.isSorting = page.isSorting === true;
    if (!this.isCounted) {
      this.count = page.count ?? Math.max(this.count, start + page.items.length);
      this.isCounted = page.count !== undefined || (number === 0 && page.items.length < pageSize);
    }
    const nearest = [...this.pages.keys()].sort((a, b) => Math.abs(a - number) - Math.abs(b - number));
    for (const far of nearest.slice(pagesKept)) this.pages.delete(far);
  }

  /**
   * The IDs from one place to another, with both.
   * @param {number} from
   * @param {number} to
   * @returns {Promise<string[]>}
   */
  async ids(from, to) {
    const [first, last] = [Math.min(from, to), Math.max(from, to)];
    if (last - first > 3 * pageSize) return (await this.ask('ids')).slice(first, last + 1);
    const cards = await Promise.all(Array.from({ length: last - first + 1 }, (_, step) => this.at(first + step)));
    return cards.flatMap((card) => (card ? [card.id] : []));
  }
}

/** @param {Card[]} cards @returns {Sequence} */
export const sequenceOf = (cards) => ({ count: cards.length, at: async (index) => cards[index] ?? null });
