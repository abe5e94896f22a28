import type { EffectKind, NewEffect } from './effect.js';
import type { Eval } from './eval.js';
import type { Input, Ownership } from './input.js';
import type { Lesson } from './lesson.js';
import type { Message } from './message.js';
import type { Proof } from './proof.js';
import type { Report } from './report.js';
import type { Requester } from './requester.js';
import type { Finding, Review } from './review.js';
import type { Thread } from './thread.js';
import type { Assignment, Subscription, Ticket } from './ticket.js';
import type { Trigger } from './trigger.js';

export interface Rows {
  thread: Thread;
  trigger: Trigger;
  eval: Eval;
  ticket: Ticket;
  assignment: Assignment;
  subscription: Subscription;
  input: Input;
  ownership: Ownership;
  report: Report;
  proof: Proof;
  message: Message;
  requester: Requester;
  review: Review;
  finding: Finding;
  lesson: Lesson;
}

export type RowChange = { [Type in keyof Rows]: { type: Type; row: Rows[Type] } }[keyof Rows];

/**
 * Describes something that a rule wants stored. A list of changes is committed together, in order.
 */
export type Change =
  | RowChange
  | { type: 'unsubscribe'; ticketId: number; threadId: string }
  | { type: 'audit'; actor: string; action: string; subjects: string[] }
  | { type: 'effect'; effect: NewEffect }
  | { type: 'cancel-effects'; kinds: EffectKind[]; group: string };
