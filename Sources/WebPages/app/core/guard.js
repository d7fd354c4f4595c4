// Covers, locks and blanks the page. After a lock the page loads again, so that nothing of the
// vault stays in its memory.
import { agent, call, visit } from './api.js';
import { appearance } from './appearance.js';
import { emptyState, fill, h, pause } from './dom.js';
import { icon } from './icons.js';
import { codeOf } from './problems.js';
import { t } from './words.js';

const root = document.documentElement;
/** @type {Set<() => unknown>} */
const leavers = new Set();
let watching = new AbortController();
let holds = 0;
let isLeaving = false;

/**
 * Has `save` called just before the page locks, until the returned function is.
 * @param {() => unknown} save
 */
export function beforeLock(save) {
  leavers.add(save);
  return () => leavers.delete(save);
}

/**
 * Keeps a hidden page unlocked while a file dialog or an upload lasts.
 * @template Value
 * @param {() => Promise<Value>} work
 */
export async function holdingOpen(work) {
  holds += 1;
  try {
    return await work();
  } finally {
    holds -= 1;
    // A page comes back into view a moment after a dialog closes, and an upload starts then.
    setTimeout(lockIfHidden, 700);
  }
}

/**
 * Empties the page, and gives drafts a moment to reach the agent.
 * @param {number} patience
 */
async function blank(patience) {
  isLeaving = true;
  const saves = [...leavers].map(async (save) => save());
  leavers.clear();
  fill(document.body);
  await Promise.race([Promise.allSettled(saves), pause(patience)]);
}

/** The agent's state, or nothing if the app has ended. */
export async function fetchState() {
  for (let attempt = 0; attempt < 4; attempt += 1) {
    try {
      return await call('state');
    } catch (error) {
      if (codeOf(error) !== 'unreachable') break;
      await pause(60);
    }
  }
  return undefined;
}

/** For good: another program may have the port by now, so the page sends nothing more. */
export function showEnded() {
  isLeaving = true;
  watching.abort();
  sessionStorage.clear();
  fill(document.body, !appearance.isDisguised
    && h('main', 'gate', emptyState('lock', t('Closed'), t('Start the app again to go on.'))));
}

async function restart() {
  visit.token = '';
  if (await fetchState()) location.reload();
  else showEnded();
}

export async function lock() {
  if (isLeaving) return;
  await blank(500);
  await call('lock', {}, { keepalive: true }).catch(() => {});
  await restart();
}

async function panic() {
  await blank(120);
  visit.token = '';
  await call('panic', {}, { keepalive: true }).catch(() => {});
  showEnded();
}

/**
 * Runs a change after which the vault is closed, on an empty page that stays for its result.
 * @param {() => Promise<void>} work
 */
export async function lastAct(work) {
  await blank(500);
  try {
    await work();
  } finally {
    await call('lock').catch(() => {});
    await restart();
  }
}

async function onLocked() {
  if (isLeaving || !visit.token) return;
  await blank(0);
  await restart();
}

function lockIfHidden() {
  if (document.hidden && holds === 0 && visit.token && visit.settings.locksWhenHidden) lock();
}

/** Holds a request open, which ends when the vault is locked or the agent goes. */
export async function watch() {
  watching.abort();
  watching = new AbortController();
  const { signal } = watching;
  while (!signal.aborted && !isLeaving) {
    try {
      await call('watch', {}, { signal });
    } catch (error) {
      if (signal.aborted || isLeaving) return;
      if (visit.token) await onLocked();
      else if (await fetchState()) await pause(100);
      else if (!signal.aborted) showEnded();
    }
  }
}

/** Hides everything private while the window is not the one in use. */
export function coverOnBlur() {
  root.append(h('div', { class: 'cover', 'aria-hidden': true }, icon('lock')));
  addEventListener('blur', () => {
    root.classList.add('covered');
    for (const player of document.querySelectorAll('audio, video[controls]')) {
      /** @type {HTMLMediaElement} */ (player).pause();
    }
  });
  addEventListener('focus', () => root.classList.remove('covered'));
  root.classList.toggle('covered', !document.hasFocus());
}

export function panicOnEscapeTwice() {
  let lastEscape = -Infinity;
  addEventListener('keydown', (event) => {
    // To a calculator it means "clear".
    if (event.repeat || document.querySelector('.calculator')) return;
    if (event.key === 'Escape' && event.timeStamp - lastEscape < 500) panic();
    lastEscape = event.key === 'Escape' ? event.timeStamp : -Infinity;
  }, true);
}

/** Starts guarding a page that has just been let in. */
export function guard() {
  agent.addEventListener('locked', onLocked);
  watch();
  document.addEventListener('visibilitychange', lockIfHidden);
  addEventListener('pagehide', () => blank(0));
  addEventListener('pageshow', (event) => event.persisted && restart());
  addEventListener('keydown', (event) => event.code === 'KeyL' && event.altKey && lock(), true);
  let lastTouch = 0;
  const touch = (/** @type {Event} */ event) => {
    if (isLeaving || event.timeStamp - lastTouch < Math.min(5000, visit.settings.timeout * 250)) return;
    lastTouch = event.timeStamp;
    call('touch').catch(() => {});
  };
  // A film that plays counts as use.
  for (const name of ['pointerdown', 'pointermove', 'keydown', 'wheel', 'timeupdate']) {
    addEventListener(name, touch, { capture: true, passive: true });
  }
  lockIfHidden();
}
