import { h } from '../core/dom.js';
import { notice } from '../core/overlays.js';
import { t } from '../core/words.js';

/**
 * New recovery keys, and a button that works once the user has written them down.
 * @param {{key?: string, decoyKey?: string}} keys
 * @param {() => unknown} done
 */
export function recoveryKeys({ key, decoyKey }, done) {
  /** @param {string} label @param {string} [text] */
  const block = (label, text) => text && h('section', { class: 'recovery-key', 'aria-label': label },
    h('h3', {}, label), h('ol', { class: 'mono', dir: 'ltr' }, text.split(/[-\s]/).map((group) => h('li', {}, group))));
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    done();
  };
  return h('form', { class: 'stack', onsubmit },
    h('p', {}, t('A recovery key opens its vault if the PIN is forgotten. It is shown only this once.')),
    block(t('Recovery key'), key), block(t('The decoy’s recovery key'), decoyKey),
    notice('edit', t('Write it by hand, and keep it away from this computer. Printers, clipboards and screenshots keep copies.')),
    h('label', 'check', h('input', { type: 'checkbox', required: true }), h('span', {}, t('I have written it down'))),
    h('button', 'button primary', t('Continue')));
}
