import { expect, it } from 'vitest';
import { inReview, MemoryEngine, WORK } from '../engine.fixtures.js';
import { SENDERS } from '../store.fixtures.js';
import * as domain from '../index.js';
import { ISSUE, NOW } from '../ticket.fixtures.js';
import { finding, HEAD } from './review.fixtures.js';

const REVIEW = { ...WORK, kind: 'review' };
const CHAT = { ...ISSUE, id: 'chat', kind: 'chat', number: 0 };
const pullWith = (fields = {}) => ({
  ...ISSUE,
  id: 'pull-2',
  kind: 'pull-request',
  number: 2,
  url: 'pull/2',
  pullRequest: {
    number: 2,
    state: 'open',
    author: SENDERS.maintainer,
    headBranch: 'topic',
    fromFork: false,
    ...fields,
  },
});

function reviewing({ askedIn = pullWith(), pull = pullWith(), proposal } = {}) {
  const engine = new MemoryEngine(askedIn);
  engine.apply([{ type: 'thread', row: pull }]);
  engine.hears('maintainer', { addressed: true });
  const decided = engine.decide({ ...REVIEW, ...proposal });
  if (decided.ok) engine.works();
  return { engine, decided };
}

function posts(engine, review = {}, id = 1) {
  const findings = engine
    .all('finding')
    .filter(({ state }) => domain.POSTED_STATES.includes(state));
  const history = { last: engine.all('review').at(-1) ?? null, findings };
  const given = {
    commit: HEAD,
    read: {},
    unread: [],
    findings: [],
    fixed: [],
    dismissed: [],
    ...review,
  };
  return engine.rule(id, (state, { now }) => domain.postReview(state, given, history, now));
}

function requestsReview(engine, threadId = engine.home, from = 'reviewer') {
  const id = engine.hears(from, { threadId, kind: 'review-requested', addressed: true, text: '' });
  if (engine.triage(threadId))
    engine.decide(domain.proposeReview(engine.get('thread', threadId), [id]), threadId);
  return engine.get('trigger', id);
}

it.each([
  ['en', 'Reviewed aaaaaaa: no findings.'],
  ['zh', '已评审 aaaaaaa：未发现问题。'],
])(
  'says in one line (%s) that it found nothing, ends, and takes no second review',
  (language, line) => {
    const { engine } = reviewing({ proposal: { language } });
    expect(domain.whatTurnOwes(engine.state(1))).toBe('report');
    posts(engine);
    expect(posts(engine)).toMatchObject({
      ok: false,
      reason: expect.stringContaining('posted already'),
    });
    expect(domain.whatTurnOwes(engine.state(1))).toBeNull();
    engine.endsTurn();
    expect(engine.said()).toEqual(['On it.', line]);
    expect(engine.get('ticket', 1)).toMatchObject({ kind: 'review', outcome: 'completed' });
  },
);

it('posts ten findings at most, worst first, with strays in the body, and says what it left out', () => {
  const { engine } = reviewing();
  const low = Array.from({ length: 10 }, (_, at) => finding({ severity: 'low', line: at + 1 }));
  const findings = [
    ...low,
    finding({ title: 'Stray.', path: 'odd`@name.js', inline: false }),
    finding({ title: 'Worst.', severity: 'high', line: 20 }),
    finding({ title: 'Wrong.', state: 'refuted' }),
    finding({ title: 'Unknown.', state: 'unchecked' }),
  ];
  posts(engine, { findings, unread: ['logo.png'] });
  const { review, text } = engine.all('message').at(-1);
  expect(review.comments.map(({ line }) => line)).toEqual([20, 1, 2, 3, 4, 5, 6, 7, 8]);
  expect(review.body.split('\n\n').slice(0, 3)).toEqual([
    'Reviewed aaaaaaa: 10 findings. Left out: 2 lesser findings. Left out: 1 finding that could not be checked. Not read: `logo.png`.',
    '---',
    '`` odd`@name.js:4 `` **Medium:** Stray.',
  ]);
  expect(text.match(/Worst|Stray|Wrong|Unknown/g)).toEqual(['Worst', 'Stray']);
  expect(engine.all('finding')).toHaveLength(14);
});

it('reviews the pull request that a chat names, distrusts a fork, and tells the chat in one line', () => {
  const pull = pullWith({ fromFork: true });
  const { engine } = reviewing({ askedIn: CHAT, pull, proposal: { pullRequest: 2 } });
  expect(engine.get('ticket', 1).untrusted).toBe(true);
  posts(engine, { findings: [finding()] });
  engine.endsTurn();
  expect(
    engine.all('message').map(({ threadId, review, text }) => [threadId, review ? 'review' : text]),
  ).toEqual([
    ['chat', 'On it.'],
    ['pull-2', 'review'],
    ['chat', 'Reviewed aaaaaaa: 1 finding. pull/2'],
  ]);

  engine.hears('maintainer', { addressed: true });
  engine.decide({ ...WORK, pullRequest: 2 });
  expect(domain.followedPullRequest(engine.state(2))).toMatchObject({ number: 2 });
});

it('puts no change onto a pull request that is only named, and was never reviewed', () => {
  const { engine } = reviewing({ askedIn: CHAT, proposal: { kind: 'change', pullRequest: 2 } });
  expect(domain.followedPullRequest(engine.state(1))).toBeNull();
});

it.each([
  [{}, {}, 'needs pullRequest'],
  [{ pullRequest: 3 }, {}, 'no pull request #3'],
  [{ pullRequest: 2 }, { state: 'merged' }, 'is not open'],
])('refuses a review of %j, which is %j', (proposal, fields, reason) => {
  const { decided } = reviewing({ askedIn: CHAT, pull: pullWith(fields), proposal });
  expect(decided).toMatchObject({ ok: false, reason: expect.stringContaining(reason) });
});

it('starts one review for a mention and a request, whichever way they overlap', () => {
  const { engine } = reviewing();
  expect(requestsReview(engine)).toMatchObject({ ownerIds: [1] });
  engine.works();
  posts(engine);
  engine.endsTurn();
  expect([engine.said().length, engine.get('ticket', 1).outcome, engine.triage()]).toEqual([
    2,
    'completed',
    null,
  ]);

  const mention = engine.hears('maintainer', { addressed: true });
  const request = engine.hears('reviewer', { kind: 'review-requested', addressed: true });
  const evaluation = engine.triage();
  engine.decide({ ...REVIEW, triggerIds: [mention] });
  engine.decide(
    domain.proposeReview(pullWith(), [request]),
    'pull-2',
    engine.get('eval', evaluation.id),
  );
  expect(engine.get('trigger', request).reason).toBe(
    'Ignored: Ticket 2 is reviewing pull request #2 already.',
  );
});

it('sends what follows a review through the Gate, and lets no outsider ask for fixes or a review', () => {
  const { engine } = reviewing();
  posts(engine, { findings: [finding()] });
  engine.endsTurn();
  const outsiders = [
    engine.get('trigger', engine.hears('outsider', { addressed: true })),
    requestsReview(engine, engine.home, 'outsider'),
  ];
  expect(outsiders.map(({ disposition }) => disposition)).toEqual(['rejected', 'rejected']);
  expect(engine.accepts()).toBe(2);
  expect(engine.all('ticket')).toMatchObject([
    { outcome: 'completed' },
    { kind: 'change', outcome: null },
  ]);
});

it("gives a request for the review of a Ticket's pull request to a Ticket of its own", () => {
  const { engine, pull, ticket } = inReview();
  expect(requestsReview(engine, pull)).toMatchObject({ ticketIds: [2] });
  expect([ticket().slot, engine.get('ticket', 2).kind]).toEqual(['none', 'review']);
});

it.each([
  [
    'b'.repeat(40),
    ['fixed', 'dismissed', 'open'],
    'Reviewed bbbbbbb for what changed since aaaaaaa: no new findings. Fixed: `basket.js:1`. Still open: 1 earlier finding.',
  ],
  [
    HEAD,
    ['open', 'dismissed', 'open'],
    'Reviewed aaaaaaa again: no new findings. Still open: 2 earlier findings.',
  ],
])('calls a finding fixed only if something was pushed', (commit, states, line) => {
  const { engine } = reviewing();
  posts(engine, { findings: [1, 2, 3].map((line) => finding({ line })) });
  engine.endsTurn();
  requestsReview(engine);
  engine.works(2);
  const [first, second] = engine.all('finding').map(({ id }) => id);
  posts(engine, { commit, fixed: [first], dismissed: [second] }, 2);
  expect(engine.all('finding').map(({ state }) => state)).toEqual(states);
  expect(engine.all('message').at(-1)).toMatchObject({
    text: line,
    review: { fixed: commit === HEAD ? [] : [first] },
  });
});

it('drops a review whose pull request is merged before it is posted', () => {
  const { engine } = reviewing();
  engine.turn('blocked');
  engine.changePull('pull-2', { state: 'merged' });
  expect(engine.get('ticket', 1).outcome).toBe('dropped');
});

it.each([
  ['a new one', null, {}, ['opened'], true],
  ['a new draft', null, { draft: true }, ['opened'], false],
  ['a draft that has become ready', { draft: true }, {}, [], true],
  ['an old one that is commented on', {}, {}, ['comment'], false],
  ['a new one that is closed already', null, { state: 'closed' }, ['opened'], false],
  ["a bot's", null, { author: SENDERS.linter }, ['opened'], false],
])('decides whether to review %s unasked', (_what, was, fields, kinds, asks) => {
  const before = { ...pullWith(), pullRequest: was };
  const triggers = kinds.map((kind) => ({ kind }));
  const request = domain.automaticRequest({ before, thread: pullWith(fields) }, triggers, NOW);
  expect(request?.sender ?? false).toEqual(asks && SENDERS.maintainer);
});

it('posts no second review after a crash, though somebody has written since the first', () => {
  const { engine } = reviewing();
  posts(engine);
  engine.hears('reviewer');
  engine.rule(1, (state, { now }) => domain.recover(state, { planned: false }, now));
  engine.works();
  expect([posts(engine).ok, domain.whatTurnOwes(engine.state(1))]).toEqual([false, null]);
  expect(domain.mayPushAtAll(engine.get('ticket', 1)).ok).toBe(false);
  engine.endsTurn();
  expect(engine.get('ticket', 1).outcome).toBe('completed');
});
