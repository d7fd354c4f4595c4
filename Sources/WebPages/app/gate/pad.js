import { fill, h } from '../core/dom.js';
import { secretInput } from '../core/forms.js';
import { icon } from '../core/icons.js';
import { describe, Problem } from '../core/problems.js';
import { duration, t } from '../core/words.js';

/**
 * A PIN pad, whose field also takes a passphrase. It shakes and says why if `submit` throws.
 * @param {string} action What its last key does.
 * @param {(pin: string) => unknown} submit
 */
export function pinPad(action, submit) {
  const input = h('input', { ...secretInput, class: 'pin', 'aria-label': t('PIN or passphrase'), placeholder: t('PIN or passphrase') });
  const message = h('p', { class: 'error', role: 'alert' });
  const clock = h('p', { class: 'error', role: 'timer' });
  /** @param {Child} face @param {(text: string) => string} edit @param {string} [label] */
  const key = (face, edit, label) => h('button', {
    type: 'button',
    tabIndex: -1,
    'aria-label': label,
    onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
    onclick: () => {
      input.value = edit(input.value);
      input.focus();
    },
  }, face);
  const digit = (/** @type {string} */ face) => key(face, (text) => text + face);
  const keys = h('div', { class: 'keys', dir: 'ltr' }, [...'123456789'].map(digit),
    key(icon('backspace'), (text) => text.slice(0, -1), t('Delete')), digit('0'),
    h('button', { class: 'go', 'aria-label': action }, icon('check')));
  const controls = h('fieldset', {}, input, h('div', 'messages', message, clock), keys);
  const form = h('form', { class: 'pad', onanimationend: () => form.classList.remove('shake') }, controls);

  /** @param {number} seconds */
  function lockOut(seconds) {
    const end = Date.now() + seconds * 1000;
    const tick = () => {
      const left = Math.ceil((end - Date.now()) / 1000);
      controls.disabled = left > 0;
      fill(clock, left > 0 && t('Too many tries. Try again in {time}.', { time: duration(left) }));
      if (left > 0) setTimeout(tick, 250);
      else input.focus();
    };
    tick();
  }

  /** @param {() => unknown} work */
  async function attempt(work) {
    if (controls.disabled) return;
    controls.disabled = true;
    form.classList.add('busy');
    fill(message);
    let wait = 0;
    try {
      await work();
    } catch (error) {
      wait = error instanceof Problem ? error.trouble.wait ?? 0 : 0;
      fill(message, wait === 0 && describe(error));
      form.classList.add('shake');
    }
    input.value = '';
    form.classList.remove('busy');
    lockOut(wait);
  }

  form.addEventListener('submit', (event) => {
    event.preventDefault();
    if (input.value) attempt(() => submit(input.value));
  });
  return { element: form, lockOut, attempt };
}
