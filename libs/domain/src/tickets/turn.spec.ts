import { expect, it } from 'vitest';
import { ticketBudget } from './budget.js';
import { claimsDelivery, owesReport } from './turn.js';

const earlier = (status, personWroteSince = false) => ({ status, epoch: 1, personWroteSince });
const question = (personWroteSince) => ({ text: 'Which?', choices: [], personWroteSince });

it.each([
  ['no Report at all', {}, true],
  ['only progress', { report: earlier('progress') }, true],
  ['a failure that a person has answered', { report: earlier('failed', true) }, true],
  [
    'a question that was answered',
    { report: earlier('waiting', true), question: question(true) },
    true,
  ],
  ['leave to go past its budget', { report: earlier('waiting', true), allowances: 2 }, true],
  ['an open question', { report: earlier('progress'), question: question(false) }, false],
  ['a Report in this turn', { report: { ...earlier('waiting'), epoch: 2 } }, false],
  ['a standing result', { report: earlier('ready', true) }, false],
  ['something that it waits for', { report: earlier('waiting') }, false],
  ['a resume that changed nothing', { resumed: { outcome: 'merged', messageCount: 2 } }, false],
])('knows whether a turn that ends with %s owes a Report', (_what, fields, owes) => {
  const ticket = {
    epoch: 2,
    report: null,
    question: null,
    resumed: null,
    allowances: 1,
    ...fields,
  };
  expect(owesReport(ticket)).toBe(owes);
});

it.each([
  ['a standing result', earlier('ready'), false, true],
  ['an earlier blocked', earlier('blocked'), false, false],
  ['commits after an earlier blocked', earlier('blocked'), true, true],
  ['work that an earlier turn dropped', earlier('dropped'), false, true],
  ['work that it drops', { ...earlier('dropped'), epoch: 2 }, true, false],
])(
  'knows whether a turn that ends with %s claims delivery',
  (_what, report, hasCommitted, claims) => {
    const ticket = { kind: 'change', epoch: 2, report, question: null, pushed: [] };
    expect(claimsDelivery({ ticket }, { hasCommitted })).toBe(claims);
  },
);

it('limits the tokens of a model with no prices, unless the Ticket has a limit of its own', () => {
  const tokensFor = (priced, tokens) =>
    ticketBudget({ ticket: { tokens, cost: 20, steps: 9 }, unpricedTokens: 100 }, { priced })
      .tokens;
  expect([tokensFor(false, null), tokensFor(false, 500), tokensFor(true, null)]).toEqual([
    100,
    500,
    null,
  ]);
});
