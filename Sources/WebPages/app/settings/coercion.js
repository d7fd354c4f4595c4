// The same in every vault: nothing here can know whether a decoy or a duress PIN exists.
import { call } from '../core/api.js';
import { h, own } from '../core/dom.js';
import { ask } from '../core/forms.js';
import { notice } from '../core/overlays.js';
import { refusal } from '../core/problems.js';
import { t } from '../core/words.js';
import { newPIN, newPINFields } from '../gate/recover.js';
import { facts } from '../viewers/info.js';
import { askAndTell, closingAct, currentPIN, recoveryKeyField } from './keys.js';
import { actionRow, section } from './rows.js';

/** @returns {FormField} */
const duressPIN = () => ({ name: 'duress', label: t('Duress PIN'), type: 'secret' });

const wayBack = (/** @type {boolean} */ isPermanent) => (isPermanent
  ? t('After its use, only a recovery blob with its key brings this vault back.')
  : t('After its use, only the recovery key brings this vault back.'));

async function addDecoy() {
  const secrets = await ask({
    title: t('Add a decoy'),
    text: t('This vault is copied to a new place beside its new decoy, which needs room on the disk. Its PINs stay. An earlier decoy stays too, but no longer hides it.'),
    fields: [currentPIN(), ...newPINFields(t('PIN of the decoy'))],
    submit: t('Create'),
    run: async (values, caller) => {
      const [current, pin] = [values.current, newPIN(values)];
      if (pin === current) throw refusal(t('The two PINs must differ.'));
      await caller('assess', {}, [pin]);
      await caller('pin/check', {}, [current]);
      return [current, pin];
    },
  });
  return secrets && closingAct(t('Add a decoy'), () => call('decoy/create', {}, { secrets }));
}

/** @param {{label: string, items: number, names: string[]}} vault */
const sketch = ({ label, items, names }) => h('div', 'words wraps', label && own(label), t('{n} item|{n} items', { n: items }),
  h('small', {}, own(names.slice(0, 3).join(', '))));

async function setDuress() {
  const plan = await ask({
    title: t('Set a duress PIN'),
    text: t('It opens the decoy, and silently destroys every PIN of this vault. Make sure that you have the recovery key.'),
    fields: [currentPIN(), { name: 'decoy', label: t('PIN of the decoy'), type: 'secret' }, ...newPINFields(t('Duress PIN')),
      { name: 'isPermanent', label: t('Destroy the recovery key too'), hint: t('Then only a recovery blob helps.'), type: 'check' }],
    submit: t('Continue'),
    run: async (values, caller) => {
      const secrets = [values.current, values.decoy, newPIN(values)];
      await caller('assess', {}, [values.pin]);
      return { secrets, isPermanent: values.isPermanent, ...await caller('duress/set', {}, secrets) };
    },
  });
  return plan && askAndTell(t('The duress PIN is armed.'), {
    title: t('Arm the duress PIN?'),
    body: facts([[t('It opens'), sketch(plan.opens)], [t('It locks you out of'), sketch(plan.burns)]]),
    after: notice('warning', wayBack(plan.isPermanent)),
    submit: t('Arm it'),
    isDanger: true,
    run: (_, caller) => caller('duress/set', { isConfirmed: true, isPermanent: plan.isPermanent }, plan.secrets),
  });
}

async function checkDuress() {
  const answer = await ask({
    title: t('Test a duress PIN'), fields: [currentPIN(), duressPIN()], submit: t('Test'),
    run: ({ current, duress }, caller) => caller('duress/check', {}, [current, duress]),
  });
  return answer && ask({
    title: answer.isArmed ? t('The duress PIN is armed.') : t('That PIN is not armed against this vault.'),
    text: answer.isArmed ? wayBack(answer.isPermanent) : '',
    submit: t('Done'),
  });
}

const clearDuress = () => askAndTell(t('It is disarmed, and still opens the decoy.'), {
  title: t('Disarm a duress PIN'), fields: [currentPIN(), duressPIN()], submit: t('Disarm'),
  run: ({ current, duress }, caller) => caller('duress/clear', {}, [current, duress]),
});

async function travel() {
  const secrets = await ask({
    title: t('Travel'),
    text: t('After this no PIN opens this vault, so nobody can force you to. Leave the recovery key at home: “Forgot PIN?” brings the vault back with it.'),
    fields: [currentPIN(), recoveryKeyField()],
    submit: t('Destroy the PINs'),
    isDanger: true,
    run: async ({ current, key }, caller) => {
      await caller('recovery/check', {}, [current, key]);
      return [current, key];
    },
  });
  return secrets && closingAct(t('Travel'), async () => {
    await call('travel', {}, { secrets });
    return t('No PIN opens this vault now. The recovery key brings it back.');
  });
}

/** @returns {Child} */
export const coercionPage = () => [
  notice('info', t('This page is the same in every vault. It cannot show whether any of these is set.')),
  section(t('Decoy'), actionRow('people', t('Add a decoy'), t('A second vault, to open when you are forced to.'), addDecoy)),
  section(t('Duress PIN'),
    actionRow('warning', t('Set a duress PIN'), t('It opens the decoy, and destroys the PINs of this vault.'), setDuress),
    actionRow('check', t('Test a duress PIN'), t('Without setting it off.'), checkDuress),
    actionRow('close', t('Disarm a duress PIN'), '', clearDuress)),
  section(t('Travel'), actionRow('globe', t('Lock yourself out until you are home'), t('Only the recovery key will open this vault.'), travel)),
];
