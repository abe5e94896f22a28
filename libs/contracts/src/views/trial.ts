import { z } from 'zod';
import { STRENGTHS } from '#domain';
import { explanation, time } from './records.js';

export const trialBody = z.strictObject({
  sources: z.unknown().optional().describe("The group's whole value. Left out, it is as saved."),
  policy: z.unknown().optional().describe("The group's whole value. Left out, it is as saved."),
  limit: z
    .int()
    .min(1)
    .max(1_000_000)
    .default(100_000)
    .describe('How many of the newest Triggers to try.'),
});
export type TrialBody = z.infer<typeof trialBody>;

const strength = z.enum(STRENGTHS);

export const trialView = z.object({
  tried: z.int().describe('How many stored Triggers were tried.'),
  since: time.nullable().describe('When the oldest of them arrived.'),
  admitted: z.int().describe('How many the Gate would newly admit.'),
  refused: z.int().describe('How many it would newly refuse.'),
  regraded: z.int().describe('How many would go from inferred to explicit, or back.'),
  changes: z
    .array(
      z.object({
        sender: z.object({ id: z.string(), name: z.string() }),
        from: strength,
        to: strength,
        triggers: z.int(),
        newest: z.object({ id: z.string(), url: z.string(), explanation }),
      }),
    )
    .describe('One for each sender and change, with the most Triggers first.'),
  unjudged: z
    .array(z.object({ triggers: z.int(), explanation }))
    .describe('Triggers that might change, by why that is not known.'),
  caveat: explanation.nullable().describe('What else the draft changes that a trial cannot show.'),
});
export type TrialView = z.output<typeof trialView>;
