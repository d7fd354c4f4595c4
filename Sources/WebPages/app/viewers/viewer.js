import { call, visit } from '../core/api.js';
import { arrowStep, button, emptyState, fill, h, iconButton, isForControl, own } from '../core/dom.js';
import { working } from '../core/forms.js';
import { showDialog, showMenu } from '../core/overlays.js';
import { codeOf, describe } from '../core/problems.js';
import { t } from '../core/words.js';
import { download, favourite, menuFor } from '../library/actions.js';
import { noteChange } from '../library/changes.js';
import { isComic, nameOf, symbolOf } from '../library/tiles.js';
import { announce } from '../library/tools.js';
import { archiveView } from './archive.js';
import { bookView } from './book.js';
import { infoPanel } from './info.js';
import { mailView } from './mail.js';
import { audioView, videoView } from './players.js';
import { noteView, tableView, textView } from './text.js';
import { pictureView } from './zoom.js';

/** @type {Partial<Record<Kind, (card: Card, signal: AbortSignal) => Promise<View>>>} */
const views = {
  picture: pictureView, video: videoView, audio: audioView, pdf: bookView, folder: bookView, archive: archiveView,
  mail: mailView, table: tableView, json: textView, text: textView, note: noteView,
};

/** @param {Card} card @param {string} reason @param {Child} [remedy] @returns {View} */
const noView = (card, reason, remedy) => ({
  element: emptyState(symbolOf(card), t('This cannot be shown here'), reason, remedy,
    !['folder', 'link'].includes(card.kind) && button(t('Download'), () => download(card, false), '', 'download')),
});

/** @param {Card} card @param {AbortSignal} signal */
async function viewOf(card, signal) {
  const make = isComic(card) ? bookView : views[card.kind];
  try {
    return await make?.(card, signal) ?? noView(card, t('There is no viewer for this kind of file.'));
  } catch (error) {
    const convert = async () => announce(await working(t('Converting…'), (caller) => caller('playable', { id: card.id })));
    return noView(card, describe(error), codeOf(error) === 'unplayable' && button(t('Make a playable copy'), convert, 'primary', 'tools'));
  }
}

/**
 * Shows an item over the whole window, and its neighbours by the arrows.
 * @param {Sequence} sequence
 * @param {number} start
 * @returns {Promise<number>} The place at which it was closed.
 */
export async function openViewer(sequence, start) {
  const [title, buttons, stage] = [h('h2'), h('div', 'row'), h('div', { class: 'view', tabIndex: -1, autofocus: true })];
  const aside = h('aside', { class: 'info scrolls', hidden: true, tabIndex: 0, 'aria-label': t('Info') });
  const [previous, next] = [iconButton('previous', t('Previous'), () => step(-1)), iconButton('next', t('Next'), () => step(1))];
  const { dialog, closed } = showDialog('viewer', t('Viewer'),
    h('header', {}, iconButton('back', t('Close'), () => dialog.close()), title, h('div', 'row', previous, next), buttons),
    h('div', 'panes', stage, aside));
  let [index, showing] = [start, new AbortController()];
  /** @type {View | undefined} */
  let view;
  /** @type {Card} */
  let card;

  async function drawInfo() {
    const { signal } = showing;
    const panel = !aside.hidden && await infoPanel(card, signal);
    if (!signal.aborted) fill(aside, panel);
  }

  function toggleInfo() {
    aside.hidden = !aside.hidden;
    return drawInfo();
  }

  /**
   * Runs an action on the item, which may rename or remove it.
   * @param {() => unknown} action
   */
  async function act(action) {
    await action();
    if (dialog.open && await refreshCard()) await drawInfo();
    else dialog.close();
  }

  async function refreshCard() {
    try {
      [card] = await call('cards', { ids: [card.id] });
    } catch (error) {
      if (codeOf(error) === 'gone') return false;
      throw error;
    }
    drawHeader();
    return true;
  }

  function drawHeader() {
    const focused = [...buttons.children].findIndex((one) => one === document.activeElement);
    const star = iconButton('star', t('Favourite'), () => act(() => favourite([card.id], !card.favourite)));
    star.setAttribute('aria-pressed', String(card.favourite));
    fill(title, own(nameOf(card)));
    fill(buttons, star, iconButton('info', t('Info'), toggleInfo),
      card.kind !== 'folder' && iconButton('download', t('Download'), () => download(card, false)),
      iconButton('more', t('More'), async (event) =>
        showMenu(event, (await menuFor([card.id])).map((item) => ({ ...item, run: () => act(item.run) })))));
    /** @type {HTMLElement | undefined} */ (buttons.children[focused])?.focus();
  }

  /** @param {number} place @param {Card} item */
  async function show(place, item) {
    showing.abort();
    [index, card, view, showing] = [place, item, undefined, new AbortController()];
    const { signal } = showing;
    previous.setAttribute('aria-disabled', String(index === 0));
    next.setAttribute('aria-disabled', String(index >= sequence.count - 1));
    previous.hidden = sequence.count === 1;
    next.hidden = previous.hidden;
    drawHeader();
    if (stage.contains(document.activeElement)) stage.focus();
    fill(stage, h('progress', { class: 'late', 'aria-label': t('Opening…') }));
    const made = await viewOf(item, signal);
    if (signal.aborted) return;
    view = made;
    fill(stage, made.element);
    if (document.activeElement === stage) made.focused?.focus();
    // The list's card may be older than a change that was made here.
    if (!await refreshCard() || signal.aborted) return;
    await Promise.all([drawInfo(), visit.readOnly || call('opened', { id: item.id })]);
  }

  /** @param {number} direction */
  async function step(direction) {
    for (let place = index + direction; place >= 0 && place < sequence.count; place += direction) {
      const item = await sequence.at(place);
      if (item && item.kind !== 'folder') return show(place, item);
    }
    return undefined;
  }

  dialog.addEventListener('keydown', (event) => {
    if (isForControl(event) || event.ctrlKey || event.altKey) return;
    if (!view?.onKey?.(event)) {
      if (event.code === 'KeyI') toggleInfo();
      else if (arrowStep(event)) step(arrowStep(event));
      else return;
    }
    event.preventDefault();
  });
  const first = await sequence.at(start);
  if (first) show(start, first);
  else dialog.close();
  await closed;
  showing.abort();
  noteChange();
  return index;
}
