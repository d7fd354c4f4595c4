// Mail is only ever shown as text, so nothing in it can run or be fetched.
import { call } from '../core/api.js';
import { button, emptyState, fill, h, own } from '../core/dom.js';
import { control, valuesOf, working } from '../core/forms.js';
import { icon } from '../core/icons.js';
import { paged } from '../core/paging.js';
import { date, dateAndTime, size, t } from '../core/words.js';
import { announce } from '../library/tools.js';
import { facts } from './info.js';

/** @typedef {{number: number, from: string, subject: string, date?: number, attachments: number}} Summary */

/** @param {string} id @param {number} number @param {AbortSignal} signal @returns {Promise<Child>} */
async function message(id, number, signal) {
  /** @type {{from: string, to: string, cc: string, subject: string, date?: number, text: string, attachments: {name: string, size: number}[]}} */
  const mail = await call('mail/message', { id, number }, { signal });
  const save = async (/** @type {number} */ attachment) =>
    announce(await working(t('Saving…'), (caller) => caller('mail/save', { id, number, attachment })));
  return [h('h3', {}, own(mail.subject || t('No subject'))),
    facts([[t('From'), mail.from], [t('To'), mail.to], [t('Copy to'), mail.cc], [t('Date'), mail.date !== undefined && dateAndTime(mail.date)]]),
    mail.attachments.length > 0 && h('ul', 'rows', mail.attachments.map((file, index) => h('li', {}, icon('clip'),
      h('div', 'words', own(file.name), h('small', {}, size(file.size))), button(t('Save into the vault'), () => save(index + 1))))),
    h('pre', 'text', mail.text)];
}

/** @param {Card} card @param {AbortSignal} signal @returns {Promise<View>} */
export async function mailView({ id }, signal) {
  const [list, count] = [h('div', 'scrolls'), h('small', { role: 'status' })];
  const reader = h('article', { class: 'paper scrolls stack', tabIndex: 0 }, emptyState('mail', t('Choose a message'), t('Mail is shown as text. Nothing in it is loaded or run.')));
  let [timer, searching] = [0, new AbortController()];
  const form = h('form', {
    class: 'mail-filters',
    onsubmit: (/** @type {Event} */ event) => event.preventDefault(),
    oninput: () => {
      clearTimeout(timer);
      timer = setTimeout(search, 200);
    },
  }, /** @type {FormField[]} */ ([
    { name: 'sender', label: t('From') }, { name: 'subject', label: t('Subject') }, { name: 'since', label: t('Since'), type: 'date' },
    { name: 'until', label: t('Until'), type: 'date' }, { name: 'needsAttachments', label: t('With attachments'), type: 'check' },
  ]).map((field) => control({ ...field, isOptional: true })), count);

  /** @param {Summary} summary */
  function row(summary) {
    const entry = h('button', { type: 'button', class: 'entry', onclick: async () => {
      list.querySelector('[aria-current]')?.removeAttribute('aria-current');
      entry.setAttribute('aria-current', 'true');
      const back = button(t('Back'), () => {
        element.classList.remove('reading');
        entry.focus();
      }, 'quiet narrow-only', 'back');
      fill(reader, back, await message(id, summary.number, signal)).scrollTop = 0;
      element.classList.add('reading');
      reader.focus();
    } }, h('div', 'words', own(summary.subject || t('No subject')), h('small', {}, own(summary.from))),
    summary.attachments > 0 && icon('clip'), summary.date !== undefined && h('small', {}, date(summary.date)));
    return h('li', {}, entry);
  }

  async function search() {
    searching.abort();
    searching = new AbortController();
    const [{ since, until, ...filter }, rows, mine] = [valuesOf(form), h('ul', 'rows'), searching.signal];
    const seconds = (/** @type {string} */ day, /** @type {string} */ time) => Date.parse(`${day}T${time}`) / 1000 || undefined;
    const more = await paged(async () => {
      /** @type {{count: number, messages: Summary[]}} */
      const part = await call('mail', {
        ...filter, id, start: rows.children.length, since: seconds(since, '00:00:00'), until: seconds(until, '23:59:59'),
      }, { signal: mine });
      fill(count, t('{n} message|{n} messages', { n: part.count }));
      rows.append(...part.messages.map(row));
      return rows.children.length < part.count;
    });
    fill(list, rows, more);
  }

  signal.addEventListener('abort', () => searching.abort());
  const element = h('div', 'mail', h('div', 'mailbox', form, list), reader);
  await search();
  return { element };
}
