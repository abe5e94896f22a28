import type { Strength } from './gate.js';

/** Who the platform says sent something. An id means nothing outside its Source. */
export interface Sender {
  id: string;
  name: string;
  kind: 'human' | 'bot';
}

export type TriggerKind =
  'opened' | 'comment' | 'review' | 'inline-comment' | 'closed' | 'reopened';

/** One event as a Source normalised it. */
export interface Heard {
  /** Made from the platform's object, so every way of hearing one event gives the same id. */
  id: string;
  threadId: string;
  kind: TriggerKind;
  sender: Sender;
  /** Whether the sender was on the Source's allowlist when this arrived. */
  listed: boolean;
  text: string;
  url: string;
  addressed: boolean;
  mentionsOthers: boolean;
  /** Where in the Thread an answer goes, in the Source's own terms; null for the main conversation. */
  replyTo: string | null;
  detail: TriggerDetail;
  occurredAt: Date;
}

export interface TriggerDetail {
  title?: string;
  verdict?: 'approved' | 'changes-requested' | 'commented';
  code?: { path: string; line: number | null; hunk: string };
  imageUrls?: string[];
}

export const DISPOSITIONS = [
  'pending',
  'filtered',
  'rejected',
  'delivered',
  'evaluated',
  'parked',
] as const;
export type Disposition = (typeof DISPOSITIONS)[number];

export interface Trigger extends Heard {
  disposition: Disposition;
  reason: string;
  /** What the Gate said, if the Trigger got that far. */
  strength: Strength | null;
  evalId: number | null;
  ticketIds: number[];
  receivedAt: Date;
}

/** A Trigger that is on record, but has not been routed. */
export function unrouted(
  heard: Heard,
  disposition: Disposition,
  reason: string,
  now: Date,
): Trigger {
  return {
    ...heard,
    disposition,
    reason,
    strength: null,
    evalId: null,
    ticketIds: [],
    receivedAt: now,
  };
}

/** False for a Trigger whose event has so far only failed: the next try routes it. */
export function isRouted({ disposition, strength }: Trigger): boolean {
  return strength !== null || (disposition !== 'pending' && disposition !== 'parked');
}

/** Whether somebody wrote this, rather than changed the Thread's state. */
export function isMessage({ kind }: Heard): boolean {
  return kind !== 'closed' && kind !== 'reopened';
}
