import { call } from '../core/api.js';
import { button, h, own } from '../core/dom.js';
import { working } from '../core/forms.js';
import { dateAndTime, duration, number, size, t } from '../core/words.js';

/**
 * A list of names and values, without the empty ones.
 * @param {[string, Child][]} pairs
 */
export const facts = (pairs) => h('dl', 'facts', pairs.map(([name, value]) =>
  value && [h('dt', {}, name), h('dd', {}, typeof value === 'string' ? own(value) : value)]));

/** @param {Card} card @param {AbortSignal} signal @returns {Promise<Child>} */
export async function infoPanel(card, signal) {
  const { facts: media, ...info } = await call('info', { id: card.id }, { signal });
  const hash = button(t('Work it out'), async () => {
    hash.replaceWith(h('span', { class: 'mono', dir: 'ltr' }, await working('SHA-256', (caller) => caller('sha256', { id: card.id }))));
  });
  return [h('h3', {}, t('Info')), facts([
    [t('Name'), card.name], [t('Folder'), card.place], [t('Type'), card.kind !== 'folder' && info.type], [t('Size'), size(info.size)],
    [t('Leads to'), info.target], [t('Pixels'), media.width && `${media.width} × ${media.height}`],
    [t('Length'), media.duration && duration(media.duration)], [t('Pages'), media.pages && number(media.pages)],
    // The camera's own clock, wherever that was.
    [t('Taken'), media.taken && dateAndTime(Date.parse(media.taken.slice(0, 19)) / 1000)], [t('Camera'), media.camera],
    [t('Place'), media.latitude !== undefined && `${media.latitude.toFixed(5)}, ${media.longitude.toFixed(5)}`],
    [t('Changed'), dateAndTime(info.modified)], [t('Added'), dateAndTime(info.added)], [t('Tags'), info.tags.join(', ')],
    ['SHA-256', !['folder', 'link'].includes(card.kind) && hash],
  ])];
}
