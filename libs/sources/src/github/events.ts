import { z } from 'zod';
import type { RawEvent } from '../source.js';
import { comment, inlineComment, item, repository, review, user } from './shapes.js';

const LIFE = ['opened', 'closed', 'reopened'] as const;
const always = { repository, sender: user };

/** The webhooks that we use, by event name. */
const EVENTS = {
  issues: z.object({ ...always, action: z.enum(LIFE), issue: item }),
  issue_comment: z.object({ ...always, action: z.enum(['created']), issue: item, comment }),
  pull_request: z.object({ ...always, action: z.enum(LIFE), pull_request: item }),
  pull_request_review: z.object({
    ...always,
    action: z.enum(['submitted']),
    pull_request: item,
    review,
  }),
  pull_request_review_comment: z.object({
    ...always,
    action: z.enum(['created']),
    pull_request: item,
    comment: inlineComment,
  }),
};

type EventName = keyof typeof EVENTS;
export type GitHubEvent = {
  [Name in EventName]: { name: Name } & z.infer<(typeof EVENTS)[Name]>;
}[EventName];

export class MalformedEvent extends Error {}

/** Gives null for an event or an action that we do not use. */
export function parseEvent({ name, body }: RawEvent): GitHubEvent | null {
  const payload = parseObject(body);
  if (!Object.hasOwn(EVENTS, name)) return null;
  const schema = EVENTS[name as EventName];
  if (typeof payload.action === 'string' && !schema.shape.action.safeParse(payload.action).success)
    return null;

  const parsed = schema.safeParse(payload);
  if (parsed.success) return { name, ...parsed.data } as GitHubEvent;
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw new MalformedEvent(`The body is not a GitHub ${name} event. ${problems.join('; ')}`);
}

function parseObject(body: Buffer): Record<string, unknown> {
  try {
    return z.looseObject({}).parse(JSON.parse(new TextDecoder().decode(body)));
  } catch {
    throw new MalformedEvent('The body is not a JSON object.');
  }
}
