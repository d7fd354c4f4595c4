import { call } from '../core/api.js';
import { button, fill, h } from '../core/dom.js';
import { icon } from '../core/icons.js';
import { toast } from '../core/overlays.js';
import { describe, refusal } from '../core/problems.js';
import { t } from '../core/words.js';
import { logo, showGate } from './frame.js';
import { unlock } from './lock-screen.js';
import { pinPad } from './pad.js';
import { withConsents } from './recover.js';
import { recoveryKeys } from './recovery-keys.js';

/** @param {string} symbol @param {string} title @param {string} text */
const point = (symbol, title, text) => h('li', {}, icon(symbol), h('div', 'words', h('b', {}, title), h('small', {}, text)));

/** @param {string} symbol */
const badge = (symbol) => h('div', 'badge', icon(symbol));

function welcome() {
  return new Promise((resolve) => {
    const show = () => showGate({ redraw: show }, logo(), h('h1', {}, t('A private place for your files')),
      h('ul', 'points',
        point('lock', t('Locked by a PIN'), t('Photos, documents and notes are encrypted in one file.')),
        point('home', t('Only on this computer'), t('There is no account and no cloud.')),
        point('shield', t('Quick to hide'), t('It locks when you leave it. Press Esc twice to close everything.'))),
      button(t('Get started'), resolve, 'primary'));
    show();
  });
}

/**
 * Asks for a new PIN twice. Gives nothing if the user goes back.
 * @param {{step: number, title: string, text: string, other?: string}} screen
 * @returns {Promise<string | undefined>}
 */
function choosePIN({ step, title, text, other }) {
  return new Promise((resolve) => {
    /** @param {string} pin */
    const confirm = (pin) => showGate({ step }, h('h1', {}, t('Type it again')),
      h('p', {}, t('Nobody can reset it for you, so make sure of it.')),
      pinPad(t('Continue'), (again) => {
        if (again !== pin) throw refusal(t('The two do not match.'));
        resolve(pin);
      }).element, button(t('Back'), choose, 'quiet'));
    function choose() {
      const explanation = h('p', { 'aria-live': 'polite' }, text);
      const suggest = async () => fill(explanation, t('Learn these words, and type them with their spaces:'),
        h('b', { class: 'mono passphrase', dir: 'ltr' }, (await call('passphrase')).passphrase));
      showGate({ step, isPrivate: true }, h('h1', {}, title), explanation, pinPad(t('Continue'), async (pin) => {
        if (pin === other) throw refusal(t('The two PINs must differ.'));
        await call('assess', {}, { secrets: [pin] });
        confirm(pin);
      }).element, h('div', 'row', button(t('Back'), () => resolve(undefined), 'quiet'),
        button(t('Suggest a passphrase'), suggest, 'quiet')));
    }
    choose();
  });
}

/** @param {string} pin */
async function chooseDecoy(pin) {
  while (true) {
    const isWanted = await new Promise((resolve) => {
      showGate({ step: 1 }, badge('people'), h('h1', {}, t('Add a decoy?')),
        h('p', {}, t('A decoy is a second vault with a PIN of its own. If someone forces you, open that one. Nothing shows that there is another.')),
        button(t('Add a decoy'), () => resolve(true), 'primary'), button(t('Skip'), () => resolve(false), 'quiet'));
    });
    if (!isWanted) return undefined;
    const decoy = await choosePIN({
      step: 1, title: t('Choose the decoy’s PIN'), text: t('Later, put some harmless files into it, so that it looks used.'), other: pin,
    });
    if (decoy) return decoy;
  }
}

/**
 * The first run: it makes the store, and opens its vault.
 * @returns {Promise<Welcome>}
 */
export async function setUp() {
  let [pin, keys, failure] = ['', undefined, ''];
  while (!keys) {
    const started = welcome();
    toast(failure);
    await started;
    pin = await choosePIN({ step: 0, title: t('Choose a PIN'), text: t('Use 6 or more digits. A passphrase is much harder to guess.') }) ?? '';
    if (!pin) continue;
    const decoy = await chooseDecoy(pin);
    showGate({ step: 2 }, logo(), h('h1', {}, t('Making your vault…')), h('progress', { 'aria-label': t('Making your vault…') }));
    const options = { secrets: [pin, decoy ?? ''] };
    try {
      keys = await withConsents((consents) => call('setup', { hasDecoy: Boolean(decoy), ...consents }, options));
    } catch (error) {
      failure = describe(error);
    }
  }
  const made = keys;
  await new Promise((resolve) => {
    showGate({ step: 2, isPrivate: true }, h('h1', {}, t('Write down your recovery key')), recoveryKeys(made, () => resolve(true)));
  });
  return new Promise((resolve) => {
    showGate({ step: 3 }, badge('drive'), h('h1', {}, t('Keep a backup')),
      h('p', {}, t('Everything lives in one file on this computer. If that file is deleted or the disk fails, no PIN or recovery key brings it back. Only a backup does.')),
      h('p', {}, t('Make one in Settings once you have added your files.')),
      button(t('Open the vault'), async () => resolve(await unlock(pin)), 'primary'));
  });
}
