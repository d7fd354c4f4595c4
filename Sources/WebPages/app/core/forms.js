import { call } from './api.js';
import { button, fill, h } from './dom.js';
import { showDialog } from './overlays.js';
import { codeOf, describe, Problem } from './problems.js';
import { t } from './words.js';

/**
 * Makes calls whose progress `bar` shows, and that `signal` stops.
 * @param {HTMLProgressElement} bar
 * @param {AbortSignal} signal
 * @returns {Caller}
 */
function callerFor(bar, signal) {
  return async (name, fields, secrets) => {
    const job = crypto.randomUUID();
    bar.removeAttribute('value');
    const timer = setInterval(async () => {
      const { done, total } = await call('progress', { job }).catch(() => ({}));
      if (total > 0) bar.value = done / total;
    }, 300);
    try {
      return await withPasswords(() => call(name, fields, { secrets, signal, job }));
    } finally {
      clearInterval(timer);
    }
  };
}

/**
 * Runs `work`, and again with the password of each file that turns out to have one.
 * @template Value
 * @param {() => Promise<Value>} work
 */
export async function withPasswords(work) {
  /** @type {Trouble | undefined} */
  let file;
  while (true) {
    let warning = '';
    try {
      return await work();
    } catch (error) {
      if (codeOf(error) === 'wrong-password') {
        warning = describe(error);
        await call('password/forget');
        if (!file) continue;
      } else if (error instanceof Problem && error.trouble.id) file = error.trouble;
      else throw error;
    }
    const { id, name = '' } = file;
    const isGiven = await ask({
      title: t('Password needed'),
      text: t('“{name}” has a password of its own.', { name }),
      warning,
      fields: [{ name: 'password', label: t('Password'), type: 'secret' }],
      submit: t('Open'),
      run: ({ password }) => call('password', { id }, { secrets: [password] }),
    });
    if (!isGiven) throw new Problem({ code: 'needs-password' });
  }
}

/** @param {FormField} field */
export function control({ name, label, type = 'text', value, hint, options = [], isOptional, min, max }) {
  const shared = { name, required: !isOptional, value: value ?? '' };
  if (type === 'check') {
    return h('label', 'check', h('input', { name, type: 'checkbox', checked: value === true }),
      h('span', {}, label, hint && h('small', {}, hint)));
  }
  const input = type === 'choice'
    ? h('select', { name }, options.map(([key, text]) => h('option', { value: key, selected: key === value }, text)))
    : h('input', {
      ...shared,
      ...{ secret: secretInput, key: { class: 'mono', dir: 'ltr' }, text: { dir: 'auto' }, number: { type, min, max }, time: { type }, date: { type } }[type],
    });
  return h('label', 'field', h('span', {}, label), input, hint && h('small', {}, hint));
}

/** Browsers do not offer to save a one-time code. */
export const secretInput = { type: 'password', autocomplete: 'one-time-code', dir: 'ltr' };

/**
 * The values of a form's controls, by name.
 * @param {HTMLFormElement} form
 * @returns {Fields}
 */
export function valuesOf(form) {
  const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll('[name]'));
  return Object.fromEntries([...inputs].map((input) => {
    if (input.type === 'number') return [input.name, input.value ? input.valueAsNumber : undefined];
    return [input.name, input.type === 'checkbox' ? input.checked : input.value];
  }));
}

/**
 * Shows a form until `run` succeeds with its values. Gives what that returned, or else true, and
 * nothing if the user cancels.
 * @param {{title: string, text?: string, body?: Child, after?: Child, warning?: string, fields?: FormField[], submit: string,
 *   isDanger?: boolean, run?: (values: Fields, caller: Caller) => unknown}} form
 * @returns {Promise<any>}
 */
export async function ask({ title, text, body, after, warning, fields = [], submit, isDanger, run }) {
  const stop = new AbortController();
  const bar = h('progress', { hidden: true, 'aria-label': title });
  const alert = h('p', { class: 'error', role: 'alert' }, warning);
  const confirm = h('button', `button ${isDanger ? 'danger' : 'primary'}`, submit);
  const form = h('form', {}, h('h2', {}, title), text && h('p', {}, text), body, fields.map(control), after,
    alert, bar, h('footer', {}, button(t('Cancel'), () => dialog.close(), 'quiet'), confirm));
  const { dialog, closed } = showDialog('sheet form', title, form);
  form.querySelector('input')?.select();
  let result;
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (!bar.hidden) return;
    bar.hidden = false;
    confirm.setAttribute('aria-disabled', 'true');
    fill(alert);
    try {
      result = (await run?.(valuesOf(form), callerFor(bar, stop.signal))) ?? true;
      dialog.close();
    } catch (error) {
      fill(alert, describe(error));
    }
    bar.hidden = true;
    confirm.removeAttribute('aria-disabled');
  });
  await closed;
  stop.abort();
  return result;
}

/**
 * Runs work that may take a while. If it does, a dialog shows how far it is, and can stop it.
 * @template Value
 * @param {string} title
 * @param {(caller: Caller) => Promise<Value>} work
 */
export async function working(title, work) {
  const stop = new AbortController();
  const bar = h('progress', { 'aria-label': title });
  const { dialog, closed } = showDialog('sheet form late', title, h('div', 'stack', h('h2', {}, title), bar,
    h('footer', {}, button(t('Stop'), () => dialog.close(), 'quiet'))));
  closed.then(() => stop.abort());
  try {
    return await work(callerFor(bar, stop.signal));
  } finally {
    dialog.close();
    await closed;
  }
}
