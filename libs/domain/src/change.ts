import type { EffectKind, NewEffect } from './effects/effect.js';
import type { Eval } from './evals/eval.js';
import type { Input } from './follow-ups/input.js';
import type { Ownership } from './follow-ups/ownership.js';
import type { Thread } from './intake/thread.js';
import type { Trigger } from './intake/trigger.js';
import type { Message } from './messages/message.js';
import type { Report } from './tickets/report.js';
import type { Assignment, Subscription, Ticket } from './tickets/ticket.js';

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
  message: Message;
}

export type RowChange = { [Type in keyof Rows]: { type: Type; row: Rows[Type] } }[keyof Rows];

/** What a rule wants stored. A list of these commits together, in order. */
export type Change =
  | RowChange
  | { type: 'unsubscribe'; ticketId: number; threadId: string }
  | { type: 'effect'; effect: NewEffect }
  | { type: 'cancel-effects'; kinds: EffectKind[]; group: string };

/** A refusal is an answer, not an error. Its reason is written for whoever asked, often a model. */
export interface Refusal {
  ok: false;
  reason: string;
}

export type Answer<Fields = unknown> = ({ ok: true } & Fields) | Refusal;

export function refuse(reason: string): Refusal {
  return { ok: false, reason };
}
