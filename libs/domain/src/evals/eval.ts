import type { Change } from '../change.js';
import { schedule } from '../effects/effect.js';
import type { Trigger } from '../intake/trigger.js';
import type { Assessment } from './assessment.js';

const MOST_TIMEOUTS = 3;

/** What the Router proposes for some of a batch's Triggers. */
export type Proposal = { triggerIds: string[]; reason: string } & (
  | {
      action: 'accept';
      title: string;
      shortName: string;
      scope: string;
      language: string;
      message: string;
      /** For a Thread that belongs to no repository, such as a chat's. */
      repository?: string;
      assessment?: Assessment;
    }
  | { action: 'attach'; ticketId: number; message: string }
  | { action: 'stop' | 'status'; ticketId: number }
  | { action: 'answer'; message: string; asks?: boolean }
  | { action: 'ignore'; assessment?: Assessment }
);

export interface Decision {
  action: Proposal['action'] | 'would-accept';
  triggerIds: string[];
  reason: string;
  ticketId: number | null;
  assessment?: Assessment;
  /** The work that was accepted, or would have been. */
  work?: { title: string; scope: string };
  /** The sender who was asked a question, and whose next message is therefore a request. */
  asked?: string;
}

/** One judgement of a Thread's waiting Triggers. It is decided when each of them has a Decision. */
export interface Eval {
  id: number;
  threadId: string;
  triggerIds: string[];
  /** That of its strongest Trigger. */
  strength: 'explicit' | 'inferred';
  decisions: Decision[];
  policyVersion: number;
  timeouts: number;
  /** Null while it runs. One that the Policy changed under is `requeued`, and another takes its Triggers. */
  outcome: 'decided' | 'unavailable' | 'requeued' | null;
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

export function undecided({ triggerIds, decisions }: Eval): string[] {
  return triggerIds.filter((id) => !decisions.some((decision) => decision.triggerIds.includes(id)));
}

export function recordDecision(evaluation: Eval, decision: Decision, now: Date): Eval {
  const recorded = { ...evaluation, decisions: [...evaluation.decisions, decision] };
  return undecided(recorded).length > 0
    ? recorded
    : { ...recorded, outcome: 'decided', endedAt: now };
}

/** It is queued again twice. After that its Triggers wait for a person to have them evaluated again. */
export function timeOut(evaluation: Eval, batch: Trigger[], now: Date): Change[] {
  if (evaluation.outcome) return [];
  const timeouts = evaluation.timeouts + 1;
  const again = requestEval(evaluation.threadId);
  if (timeouts < MOST_TIMEOUTS) return [{ type: 'eval', row: { ...evaluation, timeouts } }, again];

  const reason = `The Router gave no decision in time, ${timeouts} times over. Have it evaluated again.`;
  return [
    { type: 'eval', row: { ...evaluation, timeouts, outcome: 'unavailable', endedAt: now } },
    ...batch
      .filter(({ id }) => undecided(evaluation).includes(id))
      .map((trigger): Change => ({
        type: 'trigger',
        row: { ...trigger, awaitsEval: false, disposition: 'parked', reason },
      })),
    again,
  ];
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
