import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  applyEvent,
  LISTENING_LEVELS,
  mayDiffer,
  MODES,
  OUTSIDER_TREATMENTS,
  retrial,
  STRENGTHS,
  withBars,
} from '../index.js';
import { accepted, CONTEXT, incomingTrigger, ISSUE, POLICY } from '../ticket.fixtures.js';

const open = accepted();
const ENDED = { ...open, ticket: { ...open.ticket, outcome: 'completed', endedAt: new Date(0) } };

const one = (values) => fc.constantFrom(...values);
const quiet = one(['reject', 'inferred']);
const settings = fc.record({
  mode: one(MODES),
  outsiders: one(OUTSIDER_TREATMENTS),
  hears: one(LISTENING_LEVELS),
  cells: fc.record({ listed: quiet, unlistedAddressed: one(STRENGTHS), unlisted: quiet }),
  listed: fc.boolean(),
  barredFrom: one([[], [], [ISSUE.repository]]),
});
const arrival = fc.record({
  kind: one(['comment', 'comment', 'opened', 'review', 'closed', 'branch-ci']),
  sender: one([
    { id: 'maintainer', name: 'maintainer', kind: 'human' },
    { id: 'visitor', name: 'visitor', kind: 'human' },
    { id: 'linter', name: 'linter', kind: 'bot' },
  ]),
  addressed: fc.boolean(),
  text: one(['Words.', 'Words.', '']),
  asked: one([null, 'visitor']),
  followers: one([[], [open], [ENDED]]),
});

function sideOf({ mode, outsiders, hears, cells, barredFrom }, { followers, asked }) {
  const tickets = followers.map(({ ticket }) => ticket);
  const scopeOf = () => ({ hears, cells });
  return {
    policy: { ...POLICY, mode, outsiders },
    context: { tickets, asked, scopeOf, repository: ISSUE.repository },
    ownAllowlists: barredFrom,
  };
}

/** Returns the Trigger that intake itself stores under these settings. */
function arrives(event, under) {
  const { policy, context: gateContext } = sideOf(under, event);
  const incoming = withBars(incomingTrigger({ ...event, listed: under.listed }), under.barredFrom);
  return applyEvent(
    { thread: ISSUE, triggers: [incoming], tickets: event.followers, gateContext, binding: null },
    { ...CONTEXT, policy },
  ).find(({ type }) => type === 'trigger').row;
}

/** A message that a Ticket owns, or that may resume one, is heard whatever the Gate says. */
const strengthOf = ({ ownerIds, awaitsEval, strength }) =>
  ownerIds.length > 0 || (awaitsEval && strength === 'reject')
    ? 'explicit'
    : (strength ?? 'reject');

it('says of a stored Trigger what intake would do with it under other settings, and passes over none that would change', async () => {
  await fc.assert(
    fc.property(arrival, settings, settings, settings, (event, original, saved, draft) => {
      const stored = arrives(event, original);
      const sides = [saved, draft].map((under) => sideOf(under, event));
      const real = [saved, draft].map((under) => strengthOf(arrives(event, under)));
      expect([saved, draft].map((under, at) => retrial(stored, under, sides[at]).strength)).toEqual(
        real,
      );

      const sameLists =
        saved.listed === draft.listed && saved.barredFrom.length === draft.barredFrom.length;
      if (real[0] !== real[1]) expect(mayDiffer(stored, sides, { sameLists })).toBe(true);
    }),
    { seed: 19, numRuns: 2000 },
  );
});
