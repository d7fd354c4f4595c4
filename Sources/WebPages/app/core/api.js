import { pause } from './dom.js';
import { Problem } from './problems.js';

// The launch's secret lets a page try PINs, and no more. It is kept so that a reload works.
const [given, ticket] = location.hash.slice(1).split('.');
if (given) sessionStorage.setItem('launch', given);
history.replaceState(null, '', '/');

export const launch = { secret: sessionStorage.getItem('launch') ?? '', ticket };

/** What an unlock gave. It lives in this page's memory only. */
export const visit = /** @type {Welcome} */ ({});

/** Fires "locked" when the agent says that the visit is over. */
export const agent = new EventTarget();

function headers() {
  return { 'X-Launch': launch.secret, ...(visit.token && { 'X-Visit': visit.token }) };
}

/** @param {number} status @param {any} answer */
function unwrap(status, answer) {
  if (status === 200) return answer;
  if (answer.code === 'locked') agent.dispatchEvent(new Event('locked'));
  throw new Problem(answer);
}

/**
 * Asks the agent. Aborting `signal` stops the work there too.
 * @param {string} name
 * @param {Fields} [fields]
 * @param {{secrets?: string[], bytes?: Blob, signal?: AbortSignal, job?: string, keepalive?: boolean}} [options]
 * @returns {Promise<any>}
 */
export async function call(name, fields = {}, options = {}) {
  const { secrets = [], bytes, signal, job, keepalive } = options;
  const text = [JSON.stringify(fields), ...secrets].join('\n');
  const request = {
    method: 'POST',
    headers: { ...headers(), ...(job && { 'X-Job': job }) },
    body: bytes ? new Blob([text, '\n', bytes]) : text,
    signal,
    keepalive,
  };
  for (let attempt = 0; ; attempt += 1) {
    try {
      const response = await fetch(`/api/${name}`, request);
      // The agent that had this connection has given way to another, and did nothing.
      if (response.status !== 503 || attempt > 8) return unwrap(response.status, await response.json());
    } catch (error) {
      throw error instanceof TypeError ? new Problem({ code: 'unreachable' }) : error;
    }
    await pause(20);
  }
}

/**
 * Sends files after a list of them. The browser reads them from the disk as it goes.
 * @param {Fields} list
 * @param {Blob[]} files
 * @param {(bytes: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<ImportSummary>}
 */
export async function send(list, files, onProgress, signal) {
  const head = new Blob([JSON.stringify(list)]);
  const request = new XMLHttpRequest();
  request.open('POST', '/api/upload');
  request.responseType = 'json';
  for (const [name, value] of Object.entries(headers())) request.setRequestHeader(name, value);
  request.upload.onprogress = (event) => onProgress(Math.max(0, event.loaded - head.size - 8));
  signal.addEventListener('abort', () => request.abort());
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(new Blob([String(head.size).padStart(8, '0'), head, ...files]));
  });
  if (!request.response) throw new Problem({ code: signal.aborted ? 'stopped' : 'unreachable' });
  return unwrap(request.status, request.response);
}

/**
 * An address that names nothing, and dies with this unlock.
 * @param {(string | number)[]} words
 */
export const content = (...words) => ['/content', visit.contentKey, ...words].join('/');

/** @param {Partial<VaultSettings>} change */
export async function changeSettings(change) {
  visit.settings = await call('settings', change);
}
