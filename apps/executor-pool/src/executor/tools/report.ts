import { z } from 'zod';
import { tool, type Tool } from '#agent';
import { abridge, words } from '#contracts';
import { REPORT_STATUSES } from '#domain';
import { accepted } from '../../session/accepted.js';
import type { Kit } from './kit.js';

const parameters = z.object({
  status: z.enum(REPORT_STATUSES),
  summary: words.describe(
    'For ready, blocked and failed, people read this: the result or the cause.',
  ),
  question: words.optional().describe('Posted word for word. It replaces an open question.'),
  choices: z.array(words).default([]).describe('The answers that you would suggest.'),
  withdrawQuestion: z
    .boolean()
    .default(false)
    .describe('The open question is answered, or no longer matters.'),
});

export function reportTool({ commands, ticket, workspace: { checkout, target } }: Kit): Tool {
  return tool({
    name: 'report',
    description:
      'Say where the Ticket stands. Every status but progress ends your turn, so call it by itself, last.',
    parameters,
    run: async ({ question, choices, ...report }, call) => {
      const mustBePushed = report.status === 'ready' && !target.unpushable;
      const uncommitted = mustBePushed ? await checkout.uncommittedChanges(call.signal) : '';
      if (uncommitted)
        throw new Error(
          `Not ready: commit and push these changes, or discard them.\n${abridge(uncommitted, 2000)}`,
        );

      const body = {
        ...report,
        ticketId: ticket.id,
        epoch: ticket.epoch,
        question: question ? { text: question, choices } : null,
        unpushedCommits: mustBePushed ? await checkout.unpushedCommits(call.signal) : 0,
      };
      accepted(await commands.send('ticket.report', body, call));
      return { text: 'Recorded.', endsTurn: report.status !== 'progress' };
    },
  });
}
