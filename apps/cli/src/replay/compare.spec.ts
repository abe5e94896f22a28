import { expect, it } from 'vitest';
import { compareRuns, describeComparison } from './compare.js';

const RESULTS = { p: 'passed', f: 'failed', e: 'error' };

/** Each letter is the result of one case. A space is a case that the run does not have. */
function runOf(id, letters) {
  const cases = [...letters].flatMap((letter, at) => {
    const attempt = { model: 'm', result: RESULTS[letter], cost: 0.5, tokens: 1, seconds: 10 };
    return letter === ' ' ? [] : { commit: `c${at}`, title: `Change ${at}`, attempts: [attempt] };
  });
  return { id, models: ['m'], cases };
}

it('compares two runs only on the cases that both were judged on', () => {
  const shown = describeComparison(compareRuns(runOf(1, 'pppfpp'), runOf(2, 'pffpe p')));
  expect(shown).toMatch(/^c1 +passed \$0\.50, 10 s +failed \$0\.50, 10 s +Change 1$/m);
  expect(shown).toMatch(/^m \(run 1\) +3 of 4 +75% +30% to 95% +\$2\.00 +40 s$/m);
  expect(shown).toMatch(/^m \(run 2\) +2 of 4 /m);
  expect(shown).toContain(
    'm (run 1) alone passed 2, and m (run 2) alone passed 1. That could be chance (p = 1.000).',
  );
});

it('says when a difference is more than chance', () => {
  expect(describeComparison(compareRuns(runOf(1, 'ffffff'), runOf(2, 'pppppp')))).toContain(
    'That is unlikely to be chance (p = 0.031).',
  );
});

it('says how to get cases in common', () => {
  expect(() => compareRuns(runOf(1, 'p'), runOf(2, ' p'))).toThrow('give --cases-from 1');
});
