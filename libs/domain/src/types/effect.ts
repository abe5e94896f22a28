export const EFFECT_KINDS = [
  'assessment',
  'launch',
  'delivery',
  'relay',
  'notice',
  'reply',
  'description',
  'links',
  'learn',
  'lessons',
] as const;

export type EffectKind = (typeof EFFECT_KINDS)[number];

/** A pause holds back these kinds of Effect, except for a delivery that interrupts its Executor. */
export const HELD_BY_PAUSE: readonly EffectKind[] = [
  'assessment',
  'launch',
  'delivery',
  'reply',
  'description',
  'links',
  'learn',
  'lessons',
];

export interface EffectPayloads {
  assessment: { threadId: string };
  launch: { ticketId: number; epoch: number };
  delivery: { ticketId: number; epoch: number; interrupts?: true };
  relay: { threadId: string; triggerId: string };
  notice: { threadId: string; text: string };
  reply: { messageId: string };
  /** Brings the proof's section of a pull request up to date with its head. */
  description: { ticketId: number; threadId: string };
  /** Makes a Ticket's pull request name those of its linked Tickets. */
  links: { ticketId: number };
  /** Looks for lessons in the review of a Ticket's merged pull request. */
  learn: { ticketId: number; threadId: string };
  /** Brings a repository's pull request of lessons up to date. */
  lessons: { repository: string };
}

interface EffectOfKind<Kind extends EffectKind> {
  kind: Kind;
  /** Storing a key again updates that Effect and gives it a new generation. */
  key: string;
  /** Effects of one kind and group run one at a time, oldest first. */
  group: string;
  /** If this is set, only that replica can run the Effect. */
  replica: string | null;
  payload: EffectPayloads[Kind];
  /** Effects that name a requester take turns with other requesters' Effects of their kind. */
  requester?: string | null;
}

export type NewEffect<Kind extends EffectKind = EffectKind> = {
  [K in Kind]: EffectOfKind<K>;
}[Kind];

export type Effect<Kind extends EffectKind = EffectKind> = NewEffect<Kind> &
  RetryState & {
    id: string;
    generation: number;
    /** A lower turn is taken from the queue first. It is 0 for an Effect with no requester. */
    turn: number;
    /**
     * Counts how often a worker has claimed the Effect. After the first claim, an earlier run may
     * have taken effect.
     */
    runs: number;
    claim: string | null;
    claimExpiresAt: Date | null;
    createdAt: Date;
  };

/** Tracks the failures of an event or an Effect, and when it is next due. */
export interface RetryState {
  failures: number;
  /** Counts the failures that were not caused by an outage. */
  faults: number;
  lastError: string | null;
  dueAt: Date;
  parkedAt: Date | null;
}
