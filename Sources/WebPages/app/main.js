import { call, launch, visit } from './core/api.js';
import { applyAppearance } from './core/appearance.js';
import { coverOnBlur, fetchState, guard, panicOnEscapeTwice, showEnded, watch } from './core/guard.js';
import { toast } from './core/overlays.js';
import { describe } from './core/problems.js';
import { awaitUnlock } from './gate/lock-screen.js';
import { setUp } from './gate/setup.js';

async function start() {
  addEventListener('unhandledrejection', (event) => {
    event.preventDefault();
    toast(describe(event.reason));
  });
  // A file that is dropped beside its target would otherwise replace the page.
  for (const name of ['dragover', 'drop']) addEventListener(name, (event) => event.preventDefault());
  // A new launch's address, opened in a page of the same port.
  addEventListener('hashchange', () => location.reload());
  const state = await fetchState();
  await applyAppearance(state?.appearance ?? { language: 'auto', theme: 'auto' });
  if (!state) return showEnded();
  coverOnBlur();
  panicOnEscapeTwice();
  watch();
  const shell = import('./shell.js');
  const invited = launch.ticket && await call('redeem', { ticket: launch.ticket }).catch(() => undefined);
  Object.assign(visit, invited || await (state.hasStore ? awaitUnlock(state.wait) : setUp()));
  guard();
  return (await shell).showShell();
}

start();
