import { expect, it } from 'vitest';
import { MemoryEngine, WORK } from '../engine.fixtures.js';
import {
  applyReport,
  deliver,
  linksSection,
  proofSection,
  say,
  withLinksSection,
  withProofSection,
} from '../index.js';
import { incomingTrigger, ISSUE, NOW } from '../ticket.fixtures.js';

const CHAT = { ...ISSUE, id: 'chat', kind: 'chat', number: 0 };
const part = (repository) => ({ repository, title: 'Follow', scope: `Follow in ${repository}.` });

function asks({ thread = CHAT, also = ['demo/outlet'], proposal, ...settings } = {}) {
  const engine = Object.assign(new MemoryEngine(thread), settings);
  const request = engine.hears('maintainer', { addressed: true });
  const evaluation = engine.triage();
  const work = { ...WORK, also: also.map(part), triggerIds: [request], ...proposal };
  const decide = () => engine.decide(work, thread.id, engine.get('eval', evaluation.id));
  return { engine, request, decide, decided: decide() };
}

it('opens one linked Ticket in each repository under one acknowledgement, however often it is accepted', () => {
  const { engine, request, decide } = asks();
  expect(decide()).toMatchObject({ ticketId: 1, changes: [] });
  expect(engine.all('ticket')).toMatchObject([
    { repository: 'demo/shop', slot: 'awaited', mandate: { scope: 'Fix it.', linked: [2] } },
    {
      repository: 'demo/outlet',
      slot: 'awaited',
      mandate: { scope: 'Follow in demo/outlet.', linked: [1] },
      debts: [{ kind: 'request' }],
    },
  ]);
  expect(engine.said()).toEqual(['On it.']);
  expect(engine.get('trigger', request)).toMatchObject({
    ticketIds: [1, 2],
    reason: 'Accepted as Ticket 1, 2: Because.',
  });
});

it('sends what each says behind the acknowledgement, under the name of its repository', () => {
  const { engine, decided } = asks();
  const state = engine.state(2);
  const { changes } = say(state, { kind: 'result', to: state.ticket, text: 'Done.' }, NOW);
  const groupIn = (some) => some.find(({ effect }) => effect?.kind === 'reply').effect.group;
  expect(groupIn(changes)).toBe(groupIn(decided.changes));
  expect(changes[0].row.text).toBe('`demo/outlet`\n\nDone.');
});

it.each(['en', 'zh'])(
  'says the same in %s of a barred repository as of an unknown one',
  (language) => {
    const barred = asks({ proposal: { language }, barred: { maintainer: ['demo/outlet'] } });
    const unknown = asks({ proposal: { language }, repositories: ['demo/shop'] });
    expect(barred.engine.said()).toEqual(unknown.engine.said());
    expect(barred.engine.said()).toEqual([
      expect.stringMatching(/`demo\/shop`: Fix\n\n.*`demo\/outlet`/),
    ]);
    expect(barred.engine.all('ticket').map(({ mandate }) => mandate.linked)).toEqual([undefined]);
  },
);

it('tells the Router the same of both, when one is all that is asked for', () => {
  const alone = { also: [], proposal: { repository: 'demo/outlet' } };
  const { decided } = asks({ ...alone, barred: { maintainer: ['demo/outlet'] } });
  expect(decided).toEqual(asks({ ...alone, repositories: ['demo/shop'] }).decided);
  expect(decided.reason).not.toContain('outlet');
});

it('takes the other parts when the first is refused, and answers once when all are', () => {
  const { engine } = asks({ barred: { maintainer: ['demo/shop'] } });
  expect(engine.all('ticket')).toMatchObject([{ repository: 'demo/outlet' }]);
  expect(engine.said()).toEqual([expect.stringContaining('not taken on the part in `demo/shop`')]);

  const none = asks({ repositories: [] });
  expect(none.engine.all('ticket')).toEqual([]);
  expect(none.engine.get('trigger', none.request).decision).toBe('refuse');
  expect(none.engine.said()).toEqual([
    'I have not taken on the part in `demo/shop`, `demo/outlet`, because you cannot ask for work there from here.',
  ]);
});

it("counts each part against the requester's limit, and names those beyond it", () => {
  const { engine } = asks({ maxOpenTickets: 1 });
  expect(engine.all('ticket')).toHaveLength(1);
  expect(engine.said()).toEqual([expect.stringMatching(/`demo\/outlet`, because .* at most 1 /)]);

  engine.hears('maintainer', { addressed: true, threadId: 'another' });
  engine.decide({ ...WORK, also: [part('demo/outlet')] }, 'another');
  expect(engine.all('ticket')).toHaveLength(1);
  expect(engine.said().at(-1)).toContain('you have reached the limit');
});

it.each([
  [{ also: ['Demo/Shop'] }, 'only one part'],
  [{ thread: { ...CHAT, repository: '' } }, 'Name the repository'],
  [{ proposal: { kind: 'review' } }, 'is in one repository'],
])('sends %j back to the Router', (request, reason) => {
  expect(asks(request).decided).toEqual({ ok: false, reason: expect.stringContaining(reason) });
});

it('lets only the requester direct, from an issue, the part in another repository', () => {
  const { engine } = asks({ thread: ISSUE });
  const ownersOf = (from) => engine.get('trigger', engine.hears(from)).ownerIds;
  expect([ownersOf('reviewer'), ownersOf('maintainer')]).toEqual([[1], [1, 2]]);
  expect(engine.all('input', { ticketId: 2 })[1]).toMatchObject({
    trust: 'outsider',
    wakes: false,
  });

  engine.hears('maintainer', { kind: 'closed' });
  expect(engine.all('ticket').map(({ withdrawn }) => withdrawn)).toEqual([true, false]);
  expect(engine.all('input', { ticketId: 2 }).at(-1).wakes).toBe(false);
});

it.each([
  ['maintainer', ['stopped', 'stopped']],
  ['reviewer', ['stopped', null]],
])('stops together the linked Tickets that %s has a say over', (from, outcomes) => {
  const { engine } = asks({ thread: ISSUE });
  const id = engine.hears(from, { addressed: true });
  engine.apply([{ type: 'trigger', row: { ...engine.get('trigger', id), strength: 'explicit' } }]);
  const evaluation = { ...engine.get('eval', 1), triggerIds: [id], decisions: [], outcome: null };
  engine.decide({ action: 'stop', ticketId: 1, withLinked: true }, ISSUE.id, evaluation);
  expect(engine.all('ticket').map(({ outcome }) => outcome)).toEqual(outcomes);
});

const HOSTS = { hosts: ['files.example.com'], question: { text: 'For fixtures.', choices: [] } };
const WAITING = { status: 'waiting', summary: 'Waiting.', question: null, unpushedCommits: 0 };

function bothReport(engine, fields) {
  for (const id of [1, 2])
    engine.rule(id, (state, context) => applyReport(state, { ...WAITING, ...fields }, context));
}

it('lets only the requester open hosts, from an issue, for the part in another repository', () => {
  const { engine } = asks({ thread: ISSUE });
  bothReport(engine, HOSTS);
  const openedBy = (from) => {
    engine.hears(from, { text: 'Yes', occurredAt: engine.context.now });
    return engine.all('ticket').map(({ openedHosts }) => openedHosts.length);
  };
  expect(openedBy('reviewer')).toEqual([1, 0]);
  expect(openedBy('maintainer')).toEqual([1, 1]);
});

it.each([
  ['plan', { plan: 'Follow `demo/shop`.' }, ({ plan }) => plan.approval !== null],
  ['hosts', HOSTS, ({ openedHosts }) => openedHosts.length > 0],
])("takes a click on one part's %s as a yes to that part alone", (_what, fields, isAllowed) => {
  const { engine } = asks();
  bothReport(engine, fields);
  const allowedBy = (text) =>
    [1, 2].map((id) => {
      const state = { ...engine.state(id), planPostings: [{ threadId: CHAT.id, postedAt: NOW }] };
      const yes = incomingTrigger({ threadId: CHAT.id, text, occurredAt: engine.context.now });
      return isAllowed(deliver(state, yes, engine.context).ticket);
    });
  expect(allowedBy(`Yes\n\n${engine.said().at(-1).replace(/^/gm, '> ')}`)).toEqual([false, true]);
  expect(allowedBy('Yes')).toEqual([true, true]);
});

it('keeps one section of links, between the proof and the text', () => {
  const proof = proofSection(null, 'head', 'en');
  const body = withProofSection('```\nUnclosed', proof);
  const [first, second] = [['https://a/1'], ['https://a/1', 'https://b/2']].map((urls) =>
    linksSection(urls, 'en'),
  );
  const linked = withLinksSection(withLinksSection(body, first), second);
  expect(linked).toBe(`${proof}\n\n${second}\n\n\`\`\`\nUnclosed`);
  expect(withLinksSection(linked, linksSection([], 'en'))).toBe(body);
});
