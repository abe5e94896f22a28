import { z } from 'zod';
import { tool, type Tool } from '#agent';
import { COMMANDS } from '#contracts';
import type { CommandClient } from '#queues';
import { accepted } from '../session/accepted.js';

/** An Eval, or with no `evalId` a relay, and its Triggers that are still to be judged. */
export interface Routing {
  evalId: number | null;
  undecided: string[];
}

/** Flat, because models fill in a union badly. The command's schema checks what each action needs. */
const parameters = z.object({
  action: z.enum(['accept', 'attach', 'stop', 'status', 'answer', 'ignore']),
  reason: z.string().describe('Why, in one sentence, for the team to read later.'),
  triggerIds: z
    .array(z.string())
    .optional()
    .describe(
      'The ids of the messages that this decides, the request itself first. Leave out for all of them.',
    ),
  title: z.string().optional().describe('accept: the work, in at most ten words.'),
  shortName: z
    .string()
    .optional()
    .describe('accept: two to four English words in kebab-case, for the branch.'),
  scope: z
    .string()
    .optional()
    .describe('accept: what was asked for, with every limit that was stated.'),
  language: z
    .string()
    .optional()
    .describe('accept: the language that the requester wrote in, as a tag such as en or zh.'),
  message: z
    .string()
    .optional()
    .describe(
      "accept, attach: a one-sentence acknowledgement. answer: the answer. In the requester's language.",
    ),
  ticketId: z.int32().optional().describe('attach, stop, status: the Ticket.'),
});

export function routeTool(commands: CommandClient, routing: Routing): Tool {
  return tool({
    name: 'route',
    description: 'Record your decision. Call it once for each separate request.',
    parameters,
    run: async (input, call) => {
      const triggerIds = input.triggerIds?.length ? input.triggerIds : routing.undecided;
      const parsed = COMMANDS['eval.decide'].shape.proposal.safeParse({ ...input, triggerIds });
      if (!parsed.success)
        throw new Error(`To ${input.action}, fix these:\n${z.prettifyError(parsed.error)}`);
      const proposal = parsed.data;

      if (routing.evalId === null) {
        const [triggerId = ''] = routing.undecided;
        if (proposal.action === 'stop')
          accepted(
            await commands.send('ticket.stop', { ticketId: proposal.ticketId, triggerId }, call),
          );
        else if (proposal.action !== 'ignore')
          throw new Error('A Ticket owns this message. You may only stop or ignore.');
        return { text: 'Recorded.', endsTurn: true };
      }

      const { ticketId, undecided } = accepted(
        await commands.send('eval.decide', { evalId: routing.evalId, proposal }, call),
      );
      routing.undecided = undecided;
      const left =
        undecided.length > 0 ? ` These still need a decision: ${undecided.join(', ')}` : '';
      return {
        text: `Recorded${ticketId === null ? '' : ` for Ticket ${ticketId}`}.${left}`,
        endsTurn: undecided.length === 0,
      };
    },
  });
}
