import { z } from 'zod';
import { tool, type Call, type Tool, type ToolResult } from '#agent';
import { assessment, COMMANDS, lessonTexts, otherParts } from '#contracts';
import { TICKET_KINDS, type Proposal } from '#domain';

/** Receives a well-formed proposal. The Router sees any error that it throws, and can act on it. */
export type Propose = (proposal: Proposal, call: Call) => Promise<ToolResult>;

const cited = {
  reason: z.string().describe('Why, in one sentence, for the team to read later.'),
  triggerIds: z
    .array(z.string())
    .optional()
    .describe(
      'The ids of the messages that this decides, the request itself first. Leave out for all of them.',
    ),
};

const work = {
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
    .describe(
      'accept, remember: the language that the requester wrote in, as a tag such as en or zh.',
    ),
  repository: z
    .string()
    .optional()
    .describe("accept, remember, in a chat: the repository, unless it is the chat's default."),
  planFirst: z
    .boolean()
    .optional()
    .describe('accept: they want to see or approve a plan before anything is changed.'),
  message: z
    .string()
    .optional()
    .describe(
      "accept, attach: a one-sentence acknowledgement. answer: the answer. In the requester's language.",
    ),
};

// The schema is flat, because models fill in unions badly. The command's schema checks what each
// action needs.
const routing = z.object({
  action: z.enum(['accept', 'attach', 'stop', 'status', 'answer', 'remember', 'ignore']),
  ...cited,
  ...work,
  kind: z
    .enum(TICKET_KINDS)
    .optional()
    .describe(
      'accept: review, if all that is asked for is a review of a change. Otherwise leave it out.',
    ),
  pullRequest: z
    .int32()
    .optional()
    .describe(
      'accept: the number of the pull request to review, or whose review to act on, unless it is this thread.',
    ),
  also: otherParts
    .optional()
    .describe(
      'accept: the parts in further repositories, if the request needs changes in several.',
    ),
  ticketId: z.int32().optional().describe('attach, stop, status: the Ticket.'),
  withLinked: z.boolean().optional().describe('stop: the Tickets that are linked to it too.'),
  lessons: z
    .array(z.string())
    .optional()
    .describe(`remember: ${String(lessonTexts.description)}`),
  asks: z
    .boolean()
    .optional()
    .describe('answer: your message is a question, and you need their reply.'),
});

const assessing = z.object({
  ...assessment.shape,
  action: z.enum(['accept', 'ignore']),
  ...cited,
  ...work,
});

/**
 * Every Eval and relay gets the same two tools, so that the start of each request can be cached.
 */
export function decisionTools(undecided: () => string[], propose: Propose): Tool[] {
  const submit = (
    input: { action: string; triggerIds?: string[] },
    call: Call,
  ): Promise<ToolResult> => {
    const triggerIds = input.triggerIds?.length ? input.triggerIds : undecided();
    const parsed = COMMANDS['eval.decide'].shape.proposal.safeParse({ ...input, triggerIds });
    if (!parsed.success)
      throw new Error(`To ${input.action}, fix these:\n${z.prettifyError(parsed.error)}`);
    return propose(parsed.data, call);
  };
  return [
    tool({
      name: 'route',
      description: 'Record your decision on a request. Call it once for each separate one.',
      parameters: routing,
      run: submit,
    }),
    tool({
      name: 'assess',
      description:
        'Record your findings and decision on something that nobody asked the agent for.',
      parameters: assessing,
      run: (input, call) => {
        const assessed = { ...input, assessment: assessment.parse(input) };
        return submit(assessed, call);
      },
    }),
  ];
}
