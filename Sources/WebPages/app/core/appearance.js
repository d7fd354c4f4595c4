import { call } from './api.js';
import { useLanguage, t } from './words.js';

/** The same for every vault, since the lock screen needs it. */
export const appearance = /** @type {Appearance} */ ({});

/** @param {Partial<Appearance>} change */
export async function applyAppearance(change) {
  Object.assign(appearance, change);
  await useLanguage(appearance.language);
  document.documentElement.dataset.theme = appearance.theme;
  document.title = appearance.isDisguised ? t('Calculator') : 'mvault';
  document.querySelector('link[rel=icon]')
    ?.setAttribute('href', appearance.isDisguised ? '/calculator.svg' : '/icon.svg');
}

/** @param {Partial<Appearance>} change */
export async function changeAppearance(change) {
  await call('appearance', change);
  await applyAppearance(change);
}
