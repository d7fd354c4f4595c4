import { call } from '../core/api.js';
import { emptyState, h, own } from '../core/dom.js';
import { paged } from '../core/paging.js';
import { dateAndTime, t } from '../core/words.js';
import { row, section } from './rows.js';

/** @param {{event: string, detail: string}} entry @returns {[string, string]} An icon and a sentence. */
function happening({ event, detail }) {
  const n = Number.parseInt(detail, 10);
  /** @type {Record<string, [string, string]>} */
  const known = {
    unlock: ['key', t('Unlocked')],
    lock: ['lock', t('Locked')],
    'lock idle': ['lock', t('Locked when idle')],
    'lock panic': ['lock', t('Locked by panic')],
    export: ['download', Number.isNaN(n) ? t('Everything was copied out') : t('{n} item was copied out|{n} items were copied out', { n })],
    'export recovery blob': ['download', t('A recovery blob was saved')],
    'pin-change': ['edit', t('The PIN is changed.')],
    'pin-change removed': ['edit', t('The PIN is removed.')],
    'pin-change others revoked': ['edit', t('The other PINs were removed')],
    'pin-change set by recovery key': ['edit', t('The recovery key set a new PIN')],
    recovery: ['key', t('The recovery key was replaced')],
    'wrong-pins': ['warning', t('{n} wrong PIN|{n} wrong PINs', { n })],
  };
  return known[`${event} ${detail}`] ?? known[event];
}

/** @returns {Promise<Child>} */
export async function logPage() {
  /** @type {{time: number, event: string, detail: string}[]} */
  const entries = await call('log');
  const list = h('ul', 'card rows');
  const more = await paged(async () => {
    list.append(...entries.splice(0, 100).map((entry) => row(...happening(entry), '', h('small', {}, dateAndTime(entry.time)))));
    return entries.length > 0;
  });
  return list.children.length > 0 ? [list, more] : emptyState('list', t('Nothing has happened yet'), '');
}

/** @param {{check: string, text: string, advice?: string}} finding @param {string} binding */
function findingRow({ check, text, advice }, binding) {
  const bound = {
    tpm: t('PINs only work with this computer’s security chip, so a copy of the disk cannot be cracked elsewhere.'),
    portable: t('The store is portable: its passphrases alone protect it.'),
  }[binding] ?? t('PINs only work with a secret that is kept apart from the store.');
  const [good, bad] = {
    binding: [bound, t('Whoever copies this whole disk can guess a short PIN within hours. A passphrase of five random words stops that.')],
    swap: [t('Open files cannot reach the disk through swap.'), t('Swap is not encrypted, so open files can reach the disk.')],
    'memory-lock': [t('Keys are held in locked memory.'), t('Too little memory may be locked, so keys can reach swap.')],
    logind: [t('Sleep, the screen lock and logging out lock the vault.'), t('Sleep and the screen lock do not lock the vault here. Keep the auto-lock short.')],
    sandbox: [t('Photos and documents are read in a sandbox.'), t('There is no sandbox, so photos and documents cannot be shown.')],
    modes: [t('Other users cannot read the store.'), t('Other users of this computer can read the store’s files.')],
  }[check] ?? [text, text];
  return advice === undefined ? row('check', good, '') : row('warning', [bad, check !== 'binding' && h('small', { lang: 'en' }, own(advice))], '');
}

/** @returns {Promise<Child>} */
export async function protectionPage() {
  /** @type {{store: string, binding: string, memory: number, findings: {check: string, text: string, advice?: string}[]}} */
  const { store, binding, memory, findings } = await call('protection');
  return [
    section(t('What protects this vault'),
      row('lock', t('Everything is encrypted'), t('Content, names, thumbnails, the search index and the log are all inside {path}.', { path: store })),
      row('key', t('Guessing is slow'), t('Each try needs {memory} MiB of memory, and five wrong PINs cost a minute.', { memory })),
      row('people', t('Vaults cannot be counted'), t('Without its PIN, a vault cannot be told from unused space.'))),
    section(t('On this computer'), findings.map((finding) => findingRow(finding, binding))),
    section(t('What stays private'),
      row('home', t('Nothing leaves this computer'), t('There is no account, no cloud and no tracking.')),
      row('globe', t('The browser keeps nothing'), t('No name or content goes into its history, cache or storage.'))),
    section(t('What it cannot protect'),
      row('warning', t('An open vault'), t('Spyware on this computer, or someone at your screen, sees what you see.')),
      row('download', t('Copies outside'), t('Downloads, the originals of added files and the clipboard are not encrypted.')),
      row('drive', t('That there is a store'), t('Its size shows, and two copies from different days show that it changed.'))),
  ];
}
