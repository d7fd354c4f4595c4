import { call } from '../core/api.js';
import { button, fill, h, pause } from '../core/dom.js';
import { beforeLock } from '../core/guard.js';
import { showDialog } from '../core/overlays.js';
import { t } from '../core/words.js';
import { openDevice } from '../journal/recorder.js';
import { outline } from './corners.js';

const patience = 3 * 60 * 1000;

/** @param {HTMLVideoElement} video @param {number} side The most pixels along it. @returns {Promise<Blob>} */
function frameOf(video, side) {
  const scale = Math.min(1, side / Math.max(video.videoWidth, video.videoHeight));
  const canvas = h('canvas', { width: video.videoWidth * scale, height: video.videoHeight * scale });
  canvas.getContext('2d')?.drawImage(video, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => { canvas.toBlob((blob) => resolve(blob ?? new Blob()), 'image/jpeg', 0.93); });
}

/**
 * Takes photos, with the page's outline drawn live. The agent holds them in memory.
 * @returns {Promise<number[]>}
 */
export async function takePhotos() {
  const camera = await openDevice({ video: { facingMode: 'environment', width: { ideal: 4096 }, height: { ideal: 4096 } } },
    t('There is no camera, or the browser may not use it.'));
  const forget = beforeLock(camera.close);
  /** @type {Promise<number>[]} */
  const frames = [];
  let lastShot = Date.now();
  const video = h('video', { srcObject: camera.stream, muted: true, 'aria-label': t('Camera') });
  const [edge, status, count] = [outline(), h('p', { role: 'status' }), h('span', { role: 'status' })];
  const shutter = button(t('Take the photo'), () => {
    frames.push(frameOf(video, Infinity).then((bytes) => call('scan/keep', {}, { bytes })));
    lastShot = Date.now();
    video.animate({ opacity: [0.2, 1] }, 300);
    fill(count, t('{n} page|{n} pages', { n: frames.length }));
  }, 'primary', 'camera');
  const { dialog, closed } = showDialog('viewer camera', t('Camera'), h('header', {}, h('h2', {}, t('Camera')), status),
    h('div', 'bench', h('div', 'photo', video, edge.element)),
    h('div', 'controls', count, shutter, button(t('Done'), () => dialog.close())));
  shutter.disabled = true;
  try {
    await video.play();
    shutter.disabled = false;
    shutter.focus();
    video.parentElement?.style.setProperty('--ratio', String(video.videoWidth / video.videoHeight));
    // Each frame counts as use, so a forgotten camera would keep the vault open.
    while (dialog.open && dialog.isConnected && Date.now() - lastShot < patience) {
      const [{ corners }] = await Promise.all([call('scan/find', {}, { bytes: await frameOf(video, 640) }), pause(150)]);
      const words = corners ? t('Page found') : t('Hold the page flat, on a darker surface.');
      edge.draw(corners ?? []);
      if (status.textContent !== words) fill(status, words);
    }
  } finally {
    dialog.close();
    camera.close();
    forget();
  }
  await closed;
  return Promise.all(frames);
}
