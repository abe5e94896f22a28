import { expect, it } from 'vitest';
import { accepted, withPull } from '../ticket.fixtures.js';
import { update } from '../tickets/state.js';
import { expectsNoNews } from './record.js';

const RECORD = { tip: 'head', base: 'main', pull: { number: 2, state: 'open' } };
const FOLLOW_UP = { kind: 'follow-up', trust: 'person', wakes: true };
const CI_FAILED = { kind: 'ci-failed', trust: 'host', wakes: true };

it.each([
  ['a follow-up on an unchanged pull request', true, {}],
  ['a follow-up before any pull request', true, { remote: { ...RECORD, pull: null } }],
  ['a follow-up with context', true, { unanswered: [{ ...CI_FAILED, wakes: false }, FOLLOW_UP] }],
  ["a bot's follow-up", false, { unanswered: [{ ...FOLLOW_UP, trust: 'listed-bot' }] }],
  ['a follow-up and a failed check', false, { unanswered: [FOLLOW_UP, CI_FAILED] }],
  ['no Input', false, { unanswered: [] }],
  ['a remote that was never read', false, { remote: null }],
  ["somebody's push", false, { pull: { headCommit: 'theirs' } }],
  ['a new base', false, { pull: { baseBranch: 'release' } }],
  ['a merge', false, { pull: { state: 'merged' } }],
])('after %s, expects no news from the remote: %s', (_, expected, given) => {
  const { remote = RECORD, unanswered = [FOLLOW_UP], pull } = given;
  const state = update(withPull(accepted(), 2, { baseBranch: 'main', ...pull }), { remote });
  expect(expectsNoNews({ ...state, unanswered })).toBe(expected);
});
