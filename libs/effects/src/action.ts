import type { Effect, EffectKind, Sending } from '#domain';

export interface EffectRun<Kind extends EffectKind> {
  effect: Effect<Kind>;
  claim: string;
  /** Aborts when the claim is lost or the service stops. Nothing outside may be touched after that. */
  signal: AbortSignal;
}

export interface Done {
  sending?: Sending;
  /** Keeps the job active after the Effect is done, so the queue's concurrency limits what follows. */
  holdUntil?: Promise<void>;
}

/** Not now. It costs no try. */
export class Later {
  constructor(readonly ms: number) {}
}

/** Throws to fail. Only an `Outage` is certain never to lead to parking. */
export type EffectAction<Kind extends EffectKind> = (run: EffectRun<Kind>) => Promise<Done | Later>;
