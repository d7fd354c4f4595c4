import { call } from '../core/api.js';
import { beforeLock } from '../core/guard.js';
import { refusal } from '../core/problems.js';
import { t } from '../core/words.js';

/** A lock that comes from outside the page loses at most this many milliseconds of sound. */
const slice = 500;

/** @param {MediaStreamConstraints} wanted @param {string} excuse */
export async function openDevice(wanted, excuse) {
  const stream = await navigator.mediaDevices.getUserMedia(wanted).catch(() => {
    throw refusal(excuse);
  });
  const close = () => stream.getTracks().forEach((track) => track.stop());
  return { stream, close };
}

/**
 * Records the microphone into a new attachment, piece by piece.
 * @param {() => Promise<string>} noteID Asked only once there is a microphone.
 * @returns {Promise<{stop(): Promise<unknown>, ended: Promise<unknown>}>}
 */
export async function record(noteID) {
  const microphone = await openDevice({ audio: true }, t('There is no microphone, or the browser may not use it.'));
  // Firefox cannot seek in a recorded WebM, and Chromium cannot record Ogg.
  const isOgg = MediaRecorder.isTypeSupported('audio/ogg;codecs=opus');
  /** @type {string} */
  const id = await noteID().then((note) => call('memo/start', { id: note, isOgg })).catch((error) => {
    microphone.close();
    throw error;
  });
  const recorder = new MediaRecorder(microphone.stream, { mimeType: `audio/${isOgg ? 'ogg' : 'webm'};codecs=opus`, audioBitsPerSecond: 48000 });
  /** @type {Promise<unknown>} */
  let sent = Promise.resolve();
  const ended = new Promise((resolve) => { recorder.onstop = resolve; }).then(() => sent).finally(() => {
    microphone.close();
    forget();
  });
  const stop = () => {
    if (recorder.state !== 'inactive') recorder.stop();
    return ended;
  };
  const forget = beforeLock(stop);
  recorder.ondataavailable = ({ data }) => {
    if (data.size > 0) sent = sent.then(() => call('memo/append', { id }, { bytes: data }));
    // What came after a gap could not be played.
    sent.catch(stop).catch(() => {});
  };
  recorder.start(slice);
  return { stop, ended };
}
