// Tools make new items beside their sources, and never change those.
import { button, fill, h, iconButton, own } from '../core/dom.js';
import { ask, working } from '../core/forms.js';
import { notice, showSheet, showSkipped, toast } from '../core/overlays.js';
import { size, t } from '../core/words.js';
import { openScanner } from '../scan/scanner.js';
import { openViewer } from '../viewers/viewer.js';
import { noteChange } from './changes.js';
import { sequenceOf } from './listing.js';
import { thumbnail } from './tiles.js';

const idsOf = (/** @type {Card[]} */ cards) => cards.map((card) => card.id);

/**
 * Says what a tool made, and offers to open it.
 * @param {{items: Card[], skipped: Trouble[]} | undefined} made
 */
export async function announce(made) {
  if (!made) return false;
  const { items, skipped } = made;
  noteChange();
  await showSkipped(skipped);
  if (items.length > 0) {
    toast(items.length === 1 ? t('Made “{name}” ({size}).', { name: items[0].name, size: size(items[0].size) })
      : t('Made {n} file.|Made {n} files.', { n: items.length }),
    { label: t('Open'), run: () => openViewer(sequenceOf(items), 0) });
  }
  return true;
}

/**
 * A list whose buttons reorder `cards` in place.
 * @param {Card[]} cards
 */
function ordering(cards) {
  const list = h('ol', 'rows scrolls ordering');
  const rows = cards.map((card) => {
    const shift = (/** @type {number} */ step) => (/** @type {Event} */ event) => {
      const [from, pressed] = [rows.indexOf(row), /** @type {HTMLElement} */ (event.currentTarget)];
      if (!rows[from + step]) return;
      rows.splice(from + step, 0, ...rows.splice(from, 1));
      cards.splice(from + step, 0, ...cards.splice(from, 1));
      fill(list, rows);
      pressed.focus();
    };
    /** @type {HTMLElement} */
    const row = h('li', {}, thumbnail(card), h('div', 'words', own(card.name)),
      iconButton('previous', t('Move earlier'), shift(-1)), iconButton('next', t('Move later'), shift(1)));
    return row;
  });
  return cards.length > 1 && fill(list, rows);
}

/** @param {Card[]} cards */
const merge = (cards) => ask({
  title: t('Merge PDFs'),
  body: ordering(cards),
  submit: t('Merge'),
  run: (_, caller) => caller('pdf/merge', { ids: idsOf(cards) }),
});

/** @param {Card} card */
const split = ({ id }) => ask({
  title: t('Split PDF'),
  fields: [
    { name: 'ranges', label: t('Pages'), hint: t('Such as 1-3, 5, 8-. Leave it empty for a file of each page.'), isOptional: true },
    { name: 'isJoined', label: t('Put them into one file'), type: 'check' },
  ],
  submit: t('Split'),
  run: ({ ranges, isJoined }, caller) => caller('pdf/split', { id, isJoined, ranges: ranges.trim() || undefined }),
});

/** @param {Card[]} cards */
const compress = (cards) => ask({
  title: t('Compress PDF'),
  text: t('Pictures in it are made smaller, and text stays sharp. The copy is never larger.'),
  fields: [{
    name: 'level', label: t('Quality'), type: 'choice', value: '150 65', options: [['100 50', t('Smallest file')], ['150 65', t('Balanced')], ['220 80', t('Best for print')]],
  }],
  submit: t('Compress'),
  run: ({ level }, caller) => {
    const [dpi, quality] = level.split(' ').map(Number);
    return caller('pdf/compress', { ids: idsOf(cards), dpi, quality });
  },
});

/** @param {Card[]} cards */
const makePDF = (cards) => ask({
  title: t('Make a PDF'),
  body: ordering(cards),
  fields: [{ name: 'ocr', label: t('Make its text searchable'), type: 'check' }],
  submit: t('Create'),
  run: ({ ocr }, caller) => caller('pdf/make', { ids: idsOf(cards), ocr }),
});

/** @param {Card[]} cards */
const convert = (cards) => ask({
  title: t('Convert, resize or rotate'),
  fields: [
    { name: 'format', label: t('Format'), type: 'choice', options: [['', t('As it is')], ['jpeg', 'JPEG'], ['png', 'PNG'], ['webp', 'WebP'], ['heic', 'HEIC']] },
    { name: 'rotation', label: t('Rotation'), type: 'choice', options: [['0', t('None')], ['90', t('Quarter turn right')], ['180', t('Half turn')], ['270', t('Quarter turn left')]] },
    { name: 'width', label: t('Fit to width (pixels)'), type: 'number', min: 1, max: 30000, isOptional: true },
    { name: 'height', label: t('Fit to height (pixels)'), type: 'number', min: 1, max: 30000, isOptional: true },
    { name: 'quality', label: t('Quality (1 to 100)'), type: 'number', min: 1, max: 100, isOptional: true },
    { name: 'dpi', label: t('Dots per inch'), type: 'number', min: 10, max: 9600, isOptional: true },
    { name: 'strips', label: t('Leave out place, date and camera'), type: 'check' },
  ],
  submit: t('Make a copy'),
  run: (values, caller) => caller('image/convert', {
    ...values, ids: idsOf(cards), format: values.format || undefined, rotation: Number(values.rotation),
  }),
});

/**
 * Shows the text of a picture or PDF, by OCR where it has none.
 * @param {Card} card
 */
async function copyText({ id }) {
  const text = await working(t('Reading the text…'), async (caller) => {
    let [all, start] = ['', 0];
    while (start !== undefined) {
      const page = await caller('text', { id, start });
      [all, start] = [all + page.text, page.next];
    }
    return all.replaceAll('\f', '\n').trim();
  });
  if (!text) return toast(t('No text was found.'));
  const copy = button(t('Copy all'), async () => {
    await navigator.clipboard.writeText(text);
    toast(t('Copied.'));
  }, 'primary', 'copy');
  return showSheet(t('Text'), 'wide', h('pre', { class: 'text scrolls', tabIndex: 0 }, text),
    h('footer', {}, notice('info', t('Other programs can read the clipboard, and some keep its history.')), copy)).closed;
}

/** @param {Card[]} cards @returns {(MenuItem | false)[]} */
export function toolsFor(cards) {
  const are = (/** @type {Kind[]} */ ...kinds) => cards.length > 0 && cards.every((card) => kinds.includes(card.kind));
  /** @param {string} label @param {string} icon @param {() => Promise<any>} make */
  const tool = (label, icon, make) => ({ label, icon, run: async () => announce(await make()) });
  const isOne = cards.length === 1;
  return [
    isOne && are('picture', 'pdf') && { label: t('Copy text'), icon: 'text', run: () => copyText(cards[0]) },
    !isOne && are('pdf') && tool(t('Merge PDFs'), 'tools', () => merge(cards)),
    isOne && are('pdf') && tool(t('Split PDF'), 'tools', () => split(cards[0])),
    are('pdf') && tool(t('Compress PDF'), 'tools', () => compress(cards)),
    are('picture') && tool(t('Convert, resize or rotate'), 'tools', () => convert(cards)),
    are('picture') && tool(t('Make a PDF'), 'pdf', () => makePDF(cards)),
    are('picture') && { label: t('Scan as a document'), icon: 'scan', run: () => openScanner(idsOf(cards)) },
    are('picture', 'video') && tool(t('Make a copy without metadata'), 'shield',
      () => working(t('Removing metadata…'), (caller) => caller('image/strip', { ids: idsOf(cards) }))),
  ];
}
