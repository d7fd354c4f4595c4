import { h, iconButton, own } from '../core/dom.js';
import { t } from '../core/words.js';
import { sequenceOf } from '../library/listing.js';
import { thumbnail } from '../library/tiles.js';
import { player } from '../viewers/players.js';
import { openViewer } from '../viewers/viewer.js';

/**
 * A note's attachments: sounds as players, and the rest as tiles that open.
 * @param {Card[]} cards
 * @param {AbortSignal} signal
 * @param {(card: Card) => unknown} [detach]
 */
export function attachmentList(cards, signal, detach) {
  return h('ul', 'attachments', cards.map((card, index) => {
    const tile = h('button', { type: 'button', 'aria-label': card.name, onclick: () => openViewer(sequenceOf(cards), index) },
      thumbnail(card), card.kind !== 'picture' && h('small', {}, own(card.name)));
    if (card.kind === 'audio') player('audio', card, signal).then((audio) => tile.replaceWith(audio), () => {});
    return h('li', {}, tile, detach && iconButton('close', t('Take “{name}” off the note', { name: card.name }), () => detach(card)));
  }));
}
