import { call } from '../core/api.js';
import { appearance } from '../core/appearance.js';
import { button, h } from '../core/dom.js';
import { t } from '../core/words.js';
import { showCalculator } from './calculator.js';
import { logo, showGate } from './frame.js';
import { pinPad } from './pad.js';
import { recover } from './recover.js';
import { readSecurityKey } from './security-key.js';

/** @param {string} pin @returns {Promise<Welcome>} */
export const unlock = (pin) => call('unlock', {}, { secrets: [pin] });

/**
 * The same for every store: it offers a security key whether or not one was set.
 * @param {number} wait The seconds left of a lockout.
 * @returns {Promise<Welcome>}
 */
export function awaitUnlock(wait) {
  return new Promise((resolve) => {
    const enter = async (/** @type {string} */ pin) => resolve(await unlock(pin));
    const end = Date.now() + wait * 1000;
    const show = () => {
      const pad = pinPad(t('Unlock'), enter);
      showGate({ redraw: show }, logo(), h('h1', {}, t('Enter your PIN')), pad.element, h('div', 'row',
        button(t('Forgot PIN?'), async () => {
          const pin = await recover();
          if (pin) await enter(pin);
        }, 'quiet'),
        button(t('Security key'), () => pad.attempt(async () => enter(await readSecurityKey())), 'quiet', 'finger')));
      pad.lockOut((end - Date.now()) / 1000);
    };
    if (appearance.isDisguised) showCalculator(enter);
    else show();
  });
}
