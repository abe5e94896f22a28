import type { EffectKind, RetryState } from '../types/effect.js';

export interface Failure {
  error: string;
  /** A shared dependency is down. Such a failure never leads to parking. */
  outage: boolean;
  /** The other side asked us to wait this long. */
  retryAfterMs?: number;
}

const FAULTS_BEFORE_PARKING = 5;

/** Sets the first and the longest wait, in seconds. Each failure doubles the wait. */
const BACKOFF: Record<EffectKind | 'event', readonly [first: number, longest: number]> = {
  event: [2, 60],
  assessment: [2, 60],
  launch: [5, 300],
  delivery: [2, 60],
  relay: [2, 60],
  notice: [2, 60],
  reply: [5, 300],
  description: [5, 300],
  links: [5, 300],
  learn: [5, 300],
  lessons: [5, 300],
};

export function afterFailure(
  kind: EffectKind | 'event',
  tries: RetryState,
  failure: Failure,
  { now, backoffScale }: { now: Date; backoffScale: number },
): RetryState {
  const [first, longest] = BACKOFF[kind];
  const backoffMs = Math.min(first * 2 ** tries.failures, longest) * 1000 * backoffScale;
  const faults = tries.faults + (failure.outage ? 0 : 1);
  return {
    failures: tries.failures + 1,
    faults,
    lastError: failure.error,
    dueAt: new Date(now.getTime() + Math.max(backoffMs, failure.retryAfterMs ?? 0)),
    parkedAt: faults >= FAULTS_BEFORE_PARKING ? now : null,
  };
}

export function initialRetryState(now: Date): RetryState {
  return { failures: 0, faults: 0, lastError: null, dueAt: now, parkedAt: null };
}
