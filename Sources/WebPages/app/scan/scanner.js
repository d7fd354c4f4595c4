import { call } from '../core/api.js';
import { button, chips, fill, h, iconButton } from '../core/dom.js';
import { ask, working } from '../core/forms.js';
import { notice, showDialog } from '../core/overlays.js';
import { describe } from '../core/problems.js';
import { number, t } from '../core/words.js';
import { pickPhotos } from '../library/pickers.js';
import { announce } from '../library/tools.js';
import { loadImage } from '../viewers/zoom.js';
import { takePhotos } from './camera.js';
import { cornerEditor, wholePhoto } from './corners.js';

/**
 * A photo of the vault or the camera, and how it becomes a page.
 * @typedef {{id?: string, frame?: number, corners: Corner[], filter: string, rotation: number}} Page
 */

/** @param {{id?: string, frame?: number}[]} photos @returns {Promise<Page[]>} */
const findPages = (photos) => working(t('Finding the page…'), async (caller) => {
  const pages = [];
  for (const photo of photos) {
    pages.push({ ...photo, corners: (await caller('scan/find', photo)).corners ?? wholePhoto(), filter: 'enhanced', rotation: 0 });
  }
  return pages;
});

const fromCamera = async () => findPages((await takePhotos()).map((frame) => ({ frame })));
const fromVault = (/** @type {string[]} */ ids) => findPages(ids.map((id) => ({ id })));

/** @param {Page[]} pages */
const save = (pages) => ask({
  title: t('Save the scan'),
  fields: [
    { name: 'name', label: t('Name'), hint: t('Leave it empty to name it by the date.'), isOptional: true },
    { name: 'form', label: t('Format'), type: 'choice', options: [['searchable', t('PDF whose text can be searched')], ['pdf', t('PDF of pictures only')], ['jpeg', t('A JPEG for each page')]] },
  ],
  submit: t('Save'),
  run: ({ name, form }, caller) => caller('scan/save', { pages, name: name.trim() || undefined, asPDF: form !== 'jpeg', ocr: form === 'searchable' }),
});

/**
 * Lets the user adjust pages, and saves them.
 * @param {Page[]} pages
 */
async function adjust(pages) {
  const [source, result, strip, filters] = [h('div', 'bench'), h('div', 'bench result'), h('div', 'row strip'), h('div')];
  let [page] = pages;
  let previewing = new AbortController();
  /** @param {Fields} fields @param {string} label @param {AbortSignal} [signal] */
  const picture = async (fields, label, signal) => loadImage(await call('scan/preview', { ...fields, side: 1100 }, { signal }), label);

  /** @param {Partial<Page>} [fields] */
  async function preview(fields) {
    Object.assign(page, fields);
    previewing.abort();
    previewing = new AbortController();
    const { signal } = previewing;
    const made = await picture(page, t('The flattened page'), signal).catch((error) => notice('warning', describe(error)));
    if (!signal.aborted) fill(result, made);
  }

  /** @param {Page} chosen */
  async function show(chosen) {
    page = chosen;
    const hadFocus = strip.contains(document.activeElement);
    fill(strip, chips(t('Pages'), pages.map((_, index) => [String(index), number(index + 1)]), String(pages.indexOf(page)), (index) => show(pages[Number(index)])));
    if (hadFocus) /** @type {HTMLElement} */ (strip.querySelector('[aria-pressed=true]')).focus();
    fill(filters, chips(t('Filter'), [['original', t('Original')], ['enhanced', t('Enhanced')], ['bw', t('Black and white')], ['sepia', t('Sepia')], ['vivid', t('Vivid')]],
      page.filter, (filter) => preview({ filter })));
    const [photo] = await Promise.all([picture({ id: page.id, frame: page.frame }, t('Photo')), preview()]);
    if (page === chosen) fill(source, cornerEditor(photo, page.corners, () => preview()));
  }

  const add = (/** @type {Page[]} */ more) => more.length > 0 && pages.push(...more) && show(more[0]);
  /** @param {number} step */
  function shift(step) {
    const from = pages.indexOf(page);
    if (pages[from + step]) pages.splice(from + step, 0, ...pages.splice(from, 1));
    return show(page);
  }
  function drop() {
    const index = pages.indexOf(page);
    pages.splice(index, 1);
    return pages.length > 0 ? show(pages[Math.min(index, pages.length - 1)]) : dialog.close();
  }

  let made;
  const { dialog, closed } = showDialog('viewer scanner', t('Scan'),
    h('header', {}, iconButton('close', t('Discard'), () => dialog.close()), h('h2', {}, t('Fit the corners to the page')),
      button(t('Save'), async () => {
        made = await save(pages);
        if (made) dialog.close();
      }, 'primary')),
    h('div', 'benches', source, result),
    h('div', 'controls', filters, h('div', 'row', iconButton('rotate', t('Quarter turn right'), () => preview({ rotation: (page.rotation + 90) % 360 })),
      iconButton('scan', t('Use the whole photo'), () => show(Object.assign(page, { corners: wholePhoto() }))))),
    h('div', 'controls', strip, h('div', 'row', iconButton('previous', t('Move earlier'), () => shift(-1)), iconButton('next', t('Move later'), () => shift(1)),
      iconButton('trash', t('Remove this page'), drop), iconButton('camera', t('Add pages from the camera'), async () => add(await fromCamera())),
      iconButton('picture', t('Add pages from photos'), async () => add(await fromVault(await pickPhotos(t('Add'))))))));
  show(page);
  await closed;
  return made;
}

/**
 * Scans these photos of the vault, or without any, from the camera.
 * @param {string[]} ids
 */
export async function openScanner(ids) {
  try {
    const pages = await (ids.length > 0 ? fromVault(ids) : fromCamera());
    return pages.length > 0 && await announce(await adjust(pages));
  } finally {
    await call('scan/discard');
  }
}
