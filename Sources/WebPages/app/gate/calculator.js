import { fill, h } from '../core/dom.js';
import { t } from '../core/words.js';

/** @type {Record<string, (left: number, right: number) => number>} */
const operations = {
  '+': (left, right) => left + right,
  '−': (left, right) => left - right,
  '×': (left, right) => left * right,
  '÷': (left, right) => left / right,
};
/** @type {Record<string, string>} */
const keyboard = { '-': '−', '*': '×', '/': '÷', Enter: '=', Backspace: '⌫', Escape: 'C', Delete: 'C', ',': '.' };
const faces = ['C', '⌫', '%', '÷', '7', '8', '9', '×', '4', '5', '6', '−', '1', '2', '3', '+', '±', '0', '.', '='];

/**
 * Multiplies and divides first.
 * @param {string[]} terms Numbers, with an operator between each two.
 */
function evaluate(terms) {
  let [sum, sign, product] = [0, '+', Number(terms[0])];
  for (let index = 1; index < terms.length; index += 2) {
    const [operator, value] = [terms[index], Number(terms[index + 1])];
    if ('×÷'.includes(operator)) product = operations[operator](product, value);
    else [sum, sign, product] = [operations[sign](sum, product), operator, value];
  }
  return operations[sign](sum, product);
}

const tidy = (/** @type {number} */ value) => String(Number(value.toPrecision(14)));

/**
 * A calculator that works. Only six or more characters followed straight by "=" are tried as a PIN,
 * so no sum is ever a wrong one.
 * @param {(pin: string) => Promise<void>} enter
 */
export function showCalculator(enter) {
  /** @type {string[]} What came before the number that is being typed. */
  let terms = [];
  let entry = '';
  let isResult = false;
  /**
   * Every key since the last "C" or "=", while it could be a PIN.
   * @type {string | undefined}
   */
  let typed = '';
  const [above, display] = [h('div', 'history'), h('output', {}, '0')];

  function equals() {
    if (typed && typed.length >= 6) enter(typed).catch(() => {});
    const all = [...terms, entry || (terms[terms.length - 2] ?? '0')];
    fill(above, terms.length > 0 && `${all.join(' ')} =`);
    [terms, entry, isResult] = [[], tidy(evaluate(all)), true];
  }

  /** @param {string} key */
  function calculate(key) {
    if (key === 'C') [terms, entry, isResult] = [[], '', false];
    else if (key === '⌫') entry = isResult ? '' : entry.slice(0, -1).replace(/^-$/, '');
    else if (key === '%') [entry, isResult] = [tidy(Number(entry) / 100), true];
    else if (key === '±') entry = entry && (entry.startsWith('-') ? entry.slice(1) : `-${entry}`);
    else if (key in operations) {
      if (entry || terms.length === 0) terms.push(entry || '0', key);
      else terms[terms.length - 1] = key;
      entry = '';
    } else if (/[\d.]/.test(key)) {
      if (isResult) [entry, isResult] = ['', false];
      if (key !== '.') entry = entry.replace(/^0$/, '') + key;
      else if (!entry.includes('.')) entry = `${entry || '0'}.`;
    }
    fill(above, terms.join(' '));
  }

  /** @param {string} key @param {string} [character] The key as it was typed. */
  function press(key, character = key) {
    // Signs can be a part of a passphrase, once a letter has shown that this is no sum.
    const isWords = /\p{L}/u.test(typed ?? '');
    if (key === '=') equals();
    else calculate(key);
    if (key === '=' || key === 'C') typed = '';
    else if (key === '⌫') typed = typed?.slice(0, -1);
    else if (typed !== undefined) typed = isWords || /[\d\p{L}]/u.test(character) ? typed + character : undefined;
    const shown = entry || (terms[terms.length - 2] ?? '0');
    fill(display, Number.isFinite(Number(shown)) ? shown : t('Error'));
  }

  const keys = faces.map((face) => h('button', {
    type: 'button',
    class: face === '=' ? 'equals' : (/[\d.±]/.test(face) ? '' : 'sign'),
    'aria-label': face === '⌫' ? t('Delete') : undefined,
    onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
    onclick: () => press(face),
  }, face));
  const calculator = h('main', { class: 'calculator', dir: 'ltr', tabIndex: -1 },
    h('div', 'display', above, display), h('div', 'keys', keys));
  addEventListener('keydown', (event) => {
    const isOwnKey = event.target instanceof HTMLButtonElement && ['Enter', ' '].includes(event.key);
    if (!calculator.isConnected || isOwnKey || event.ctrlKey || event.altKey || !(event.key in keyboard || event.key.length === 1)) return;
    event.preventDefault();
    const character = event.key.replace(/[٠-٩]/, (digit) => String(digit.charCodeAt(0) - 0x660));
    press(character === 'C' ? 'c' : keyboard[character] ?? character, character);
  });
  fill(document.body, calculator);
  calculator.focus();
}
