import type { Change } from '../change.js';
import { schedule } from '../effects/effect.js';
import type { Trigger } from '../intake/trigger.js';

/** What the Router proposes for some of a batch's Triggers. */
export type Proposal = { triggerIds: string[]; reason: string } & (
  | {
      action: 'accept';
      title: string;
      shortName: string;
      scope: string;
      language: string;
      message: string;
    }
  | { action: 'attach'; ticketId: number; message: string }
  | { action: 'stop' | 'status'; ticketId: number }
  | { action: 'answer'; message: string }
  | { action: 'ignore' }
);

export interface Decision {
  action: Proposal['action'];
  triggerIds: string[];
  reason: string;
  ticketId: number | null;
}

/** One judgement of a Thread's waiting Triggers. It ends when each of them has a Decision. */
export interface Eval {
  id: number;
  threadId: string;
  triggerIds: string[];
  decisions: Decision[];
  policyVersion: number;
  startedAt: Date;
  endedAt: Date | null;
}

/** One Effect a Thread: asking again while it runs makes it run once more, for the next batch. */
export function requestEval(threadId: string): Change {
  return schedule({
    kind: 'assessment',
    key: threadId,
    group: threadId,
    replica: null,
    payload: { threadId },
  });
}

export function beginEval(
  { id, threadId, policyVersion }: Pick<Eval, 'id' | 'threadId' | 'policyVersion'>,
  batch: Trigger[],
  now: Date,
): Change[] {
  const triggerIds = batch.map((trigger) => trigger.id);
  return [
    {
      type: 'eval',
      row: {
        id,
        threadId,
        triggerIds,
        decisions: [],
        policyVersion,
        startedAt: now,
        endedAt: null,
      },
    },
    ...batch.map((trigger): Change => ({ type: 'trigger', row: { ...trigger, evalId: id } })),
  ];
}

export function undecided({ triggerIds, decisions }: Eval): string[] {
  return triggerIds.filter((id) => !decisions.some((decision) => decision.triggerIds.includes(id)));
}

/** Shows on the Triggers themselves why their Eval is not getting anywhere. */
export function noteEvalFailure(waiting: Trigger[], error: string, parked: boolean): Change[] {
  const reason = parked
    ? `Its Eval failed repeatedly and is parked: ${error}`
    : `Its Eval failed and will be tried again: ${error}`;
  return waiting.map((trigger) => ({
    type: 'trigger',
    row: { ...trigger, disposition: parked ? 'parked' : 'pending', reason },
  }));
}
