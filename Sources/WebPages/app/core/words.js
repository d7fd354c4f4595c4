/** @type {Record<string, string>} */
let translations = {};
let locale = 'en';

/** @param {string} choice "en", "ar" or "auto". */
export async function useLanguage(choice) {
  const preferred = navigator.languages.find((name) => /^(en|ar)\b/.test(name)) ?? 'en';
  const language = choice === 'auto' ? preferred.slice(0, 2) : choice;
  locale = navigator.languages.find((name) => name.startsWith(language)) ?? language;
  translations = language === 'ar' ? (await import('../ar/index.js')).arabic : {};
  document.documentElement.lang = language;
  document.dir = language === 'ar' ? 'rtl' : 'ltr';
}

/**
 * Translates. `{name}` stands for a value. Forms for the count `{n}` are parted by "|": one and
 * other in English, and one, two, few and other in Arabic.
 * @param {string} text
 * @param {Record<string, string | number>} [values]
 */
export function t(text, values = {}) {
  const forms = (translations[text] ?? text).split('|');
  const names = forms.length === 4 ? ['one', 'two', 'few'] : ['one'];
  const index = forms.length > 1 ? names.indexOf(new Intl.PluralRules(locale).select(Number(values.n))) : 0;
  return forms[index < 0 ? forms.length - 1 : index].replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    // Isolated, so that a name cannot reorder the sentence around it.
    return typeof value === 'number' ? number(value) : `\u2068${value}\u2069`;
  });
}

/** @param {number} value */
export const number = (value) => value.toLocaleString(locale, { maximumFractionDigits: 1 });

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const value = bytes / 1024 ** power;
  const x = value < 100 ? value : Math.round(value);
  return [t('{x} B', { x }), t('{x} KiB', { x }), t('{x} MiB', { x }), t('{x} GiB', { x }), t('{x} TiB', { x })][power];
}

/** @type {Map<string, Intl.DateTimeFormat>} They are slow to make. */
const formats = new Map();

/**
 * @param {number} seconds Since 1970.
 * @param {Intl.DateTimeFormatOptions} [options]
 */
export function date(seconds, options = { dateStyle: 'medium' }) {
  const key = locale + JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.DateTimeFormat(locale, options);
  formats.set(key, format);
  const moment = new Date(seconds * 1000);
  return Number.isNaN(moment.getTime()) ? '' : format.format(moment);
}

/** @param {number} seconds */
export const dateAndTime = (seconds) => date(seconds, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {number} seconds */
export const month = (seconds) => date(seconds, { month: 'long', year: 'numeric' });

/**
 * As "1:05".
 * @param {number} seconds
 */
export function duration(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

/** @param {number} seconds */
export function span(seconds) {
  const [unit, length] = /** @type {const} */ ([['hour', 3600], ['minute', 60]])
    .find(([, step]) => seconds % step === 0) ?? ['second', 1];
  return (seconds / length).toLocaleString(locale, { style: 'unit', unit, unitDisplay: 'long' });
}
