import { describe, expect, it } from 'vitest';
import { MemoryEngine, WORK } from '../engine.fixtures.js';
import { SENDERS } from '../store.fixtures.js';
import { admit, MODES } from '../index.js';
import { incomingTrigger, SCOPE } from '../ticket.fixtures.js';

const FAILING_BRANCH = { kind: 'branch-ci', text: '' };
const OBSERVED = { hears: 'everything' };
const addressed = { addressed: true };

describe.each(MODES)('in the mode %s', (mode) => {
  it.each([
    ['explicit', 'a listed human addresses the agent', 'maintainer', addressed, {}],
    [
      'explicit',
      'a listed human assigns it',
      'maintainer',
      { ...addressed, kind: 'assigned', text: '' },
      {},
    ],
    ['reject', 'an unlisted human addresses it', 'outsider', addressed, OBSERVED],
    ['reject', 'they do so in a conversation', 'outsider', addressed, { inConversation: true }],
    [
      'inferred',
      'they do so where that is assessed',
      'outsider',
      addressed,
      { cells: { unlistedAddressed: 'inferred' } },
    ],
    [
      'explicit',
      'they do so where anyone may ask',
      'outsider',
      addressed,
      { cells: { unlistedAddressed: 'explicit' } },
    ],
    [
      'explicit',
      'a person goes on with a conversation',
      'maintainer',
      {},
      { inConversation: true },
    ],
    ['explicit', 'an unlisted requester does', 'outsider', {}, { inConversation: true }],
    ['inferred', 'a listed human is overheard', 'maintainer', {}, OBSERVED],
    [
      'reject',
      'they are, where that is turned away',
      'maintainer',
      {},
      { ...OBSERVED, cells: { listed: 'reject' } },
    ],
    ['reject', 'an unlisted human is overheard', 'outsider', {}, OBSERVED],
    [
      'inferred',
      'they are, where that is assessed',
      'outsider',
      {},
      { ...OBSERVED, cells: { unlisted: 'inferred' } },
    ],
    ['inferred', 'a listed bot addresses it', 'linter', addressed, {}],
    ['inferred', 'a listed bot is overheard', 'linter', {}, OBSERVED],
    ['reject', 'the default branch fails', 'CI', FAILING_BRANCH, OBSERVED],
    [
      'inferred',
      'it fails where that is assessed',
      'CI',
      FAILING_BRANCH,
      { ...OBSERVED, cells: { unlisted: 'inferred' } },
    ],
    ['reject', 'it fails unobserved', 'CI', FAILING_BRANCH, { cells: { unlisted: 'inferred' } }],
    ['reject', 'a listed human talks where only what is addressed is heard', 'maintainer', {}, {}],
    ['reject', 'a listed bot does', 'linter', {}, { inConversation: true }],
    [
      'reject',
      'an unlisted bot addresses it, whatever the cells say',
      'stranger-bot',
      addressed,
      { ...OBSERVED, cells: { unlistedAddressed: 'explicit', unlisted: 'inferred' } },
    ],
    [
      'reject',
      'a person closes an issue',
      'maintainer',
      { kind: 'closed' },
      { ...OBSERVED, inConversation: true },
    ],
    [
      'reject',
      'a person approves without a word',
      'maintainer',
      { kind: 'review', text: '' },
      { inConversation: true },
    ],
  ])(
    'gives %s, or reject for inferred work that is off, when %s',
    (strength, _when, from, fields, { hears = 'addressed', cells, inConversation = false }) => {
      const trigger = incomingTrigger({
        sender: SENDERS[from],
        listed: from === 'maintainer' || from === 'linter',
        ...fields,
      });
      expect(
        admit(trigger, {
          scope: { hears, cells: { ...SCOPE.cells, ...cells } },
          mode,
          inConversation,
        }),
      ).toEqual({
        strength: strength === 'inferred' && mode === 'off' ? 'reject' : strength,
        why: expect.objectContaining({ reason: expect.stringMatching(/\w \w.*\.$/) }),
      });
    },
  );
});

it("takes the answer to the Router's question as a request, from the one who was asked alone", () => {
  const engine = new MemoryEngine();
  engine.hears('maintainer', addressed);
  engine.decide({ action: 'answer', message: 'Which page?', asks: true });
  const [other, answer] = [engine.hears('reviewer'), engine.hears('maintainer')];
  engine.decide(WORK);
  expect([engine.get('trigger', other).disposition, engine.get('ticket', 1).triggerId]).toEqual([
    'rejected',
    answer,
  ]);
});

it('filters what comes from a scope that is off, even on a followed Thread', () => {
  const engine = new MemoryEngine();
  engine.accepts();
  engine.scope = { ...SCOPE, hears: 'nothing' };
  expect(engine.get('trigger', engine.hears('maintainer', addressed))).toMatchObject({
    disposition: 'filtered',
    ticketIds: [],
  });
});

it('cancels a withdrawn request until its work has started', () => {
  const engine = new MemoryEngine();
  const withdraw = (withdraws, threadId) =>
    engine.hears('maintainer', { threadId, kind: 'withdrawn', text: '', detail: { withdraws } });
  const undecided = engine.hears('maintainer', addressed);
  const evaluation = engine.triage();
  withdraw(undecided);
  expect(
    engine.decide(
      { ...WORK, triggerIds: [undecided] },
      engine.home,
      engine.get('eval', evaluation.id),
    ),
  ).toMatchObject({ ticketId: null, undecided: [] });

  engine.accepts('maintainer', 'queued');
  engine.works(engine.accepts('maintainer', 'started'));
  for (const { triggerId, threadId } of engine.all('ticket')) withdraw(triggerId, threadId);
  expect(engine.all('ticket').map(({ outcome }) => outcome)).toEqual(['stopped', null]);
});
