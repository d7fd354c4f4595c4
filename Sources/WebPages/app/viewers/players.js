import { call, content } from '../core/api.js';
import { h } from '../core/dom.js';
import { svg } from '../core/icons.js';
import { Problem } from '../core/problems.js';

/**
 * A player that knows its length, and lets go of its file when `signal` aborts.
 * @param {'audio' | 'video'} tag
 * @param {Card} card
 * @param {AbortSignal} signal
 */
export async function player(tag, card, signal) {
  const element = h(tag, { controls: true, preload: 'metadata', disableRemotePlayback: true, 'aria-label': card.name });
  // Either would show the film outside the page, where nothing covers it.
  element.setAttribute('disablepictureinpicture', '');
  element.setAttribute('controlslist', 'nodownload noremoteplayback');
  signal.addEventListener('abort', () => {
    element.removeAttribute('src');
    element.load();
  });
  const unplayable = () => new Problem({ code: 'unplayable' });
  /** @param {string} name */
  const event = (name) => new Promise((resolve, reject) => {
    element.addEventListener(name, resolve, { once: true });
    element.addEventListener('error', () => reject(unplayable()), { once: true });
  });
  element.src = content('play', card.id);
  await event('loadedmetadata');
  if (element instanceof HTMLVideoElement && element.videoWidth === 0) throw unplayable();
  // A recording does not state its length, and Chromium finds that out by looking for its end.
  if (element.duration === Infinity && element.seekable.length > 0) {
    element.currentTime = 1e9;
    await event('seeked');
    element.currentTime = 0;
  }
  return element;
}

/** @param {Card} card @param {AbortSignal} signal @returns {Promise<View>} */
export async function videoView(card, signal) {
  const video = await player('video', card, signal);
  return { element: h('div', 'fills film', video) };
}

/** @param {Card} card @param {AbortSignal} signal @returns {Promise<View>} */
export async function audioView(card, signal) {
  const audio = await player('audio', card, signal);
  const [whole, played] = [svg('path', {}), svg('path', { class: 'played' })];
  const wave = svg('svg', { class: 'wave', viewBox: '0 -50 400 100', preserveAspectRatio: 'none', 'aria-hidden': 'true' }, whole, played);
  wave.addEventListener('click', (event) => {
    const box = wave.getBoundingClientRect();
    if (audio.duration < Infinity) audio.currentTime = (audio.duration * (event.clientX - box.x)) / box.width;
  });
  /** @type {string[]} */
  let bars = [];
  const drawPlayed = () => played.setAttribute('d', bars.slice(0, Math.round((bars.length * audio.currentTime) / audio.duration)).join(''));
  audio.addEventListener('timeupdate', drawPlayed);
  // The sound plays without it.
  call('waveform', { id: card.id }, { signal }).then((/** @type {number[]} */ peaks) => {
    const [loudest, step] = [Math.max(1, ...peaks), peaks.length / 100];
    bars = Array.from({ length: 100 }, (_, index) => {
      const height = (46 * Math.max(0, ...peaks.slice(Math.floor(index * step), Math.ceil((index + 1) * step)))) / loudest + 0.5;
      return `M${4 * index + 2} ${-height}V${height}`;
    });
    whole.setAttribute('d', bars.join(''));
  }, () => {});
  return { element: h('div', 'sound', wave, audio) };
}
