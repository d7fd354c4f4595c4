// A security key or fingerprint reader works out a secret with WebAuthn's PRF extension, and that
// secret is one more PIN. The credential lives on the key alone, so nothing here shows that it exists.
import { refusal } from '../core/problems.js';
import { t } from '../core/words.js';

const bytes = (/** @type {string} */ text) => new TextEncoder().encode(text);
const extensions = /** @type {any} */ ({ prf: { eval: { first: bytes('mvault pin 1') } } });
/** No server checks the signature: only the secret counts. */
const challenge = () => crypto.getRandomValues(new Uint8Array(32));
const unsupported = () => refusal(t('This browser or key cannot do that. It needs WebAuthn’s PRF extension.'));

/** @param {() => Promise<Credential | null>} request */
async function prfOf(request) {
  const credential = await request().catch(() => {
    throw refusal(t('The security key gave no answer.'));
  });
  return /** @type {any} */ (credential).getClientExtensionResults().prf ?? {};
}

/** @param {ArrayBuffer} secret */
const asPIN = (secret) => [...new Uint8Array(secret)].map((byte) => byte.toString(16).padStart(2, '0')).join('');

export async function readSecurityKey() {
  if (!navigator.credentials) throw unsupported();
  const { results } = await prfOf(() => navigator.credentials.get({
    publicKey: { challenge: challenge(), userVerification: 'required', extensions },
  }));
  if (!results) throw unsupported();
  return asPIN(results.first);
}

/** The user's ID is fixed, so a key holds one credential, and no list on it can count vaults. */
export async function enrolSecurityKey() {
  if (!navigator.credentials) throw unsupported();
  const { enabled, results } = await prfOf(() => navigator.credentials.create({
    publicKey: {
      challenge: challenge(),
      rp: { name: 'localhost' },
      user: { id: bytes('local user 1'), name: 'user', displayName: 'user' },
      pubKeyCredParams: [-7, -8, -257].map((alg) => ({ type: 'public-key', alg })),
      authenticatorSelection: { residentKey: 'required', userVerification: 'required' },
      extensions,
    },
  }));
  if (!enabled) throw unsupported();
  return results ? asPIN(results.first) : readSecurityKey();
}
