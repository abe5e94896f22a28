import { messageOf, Outage } from '#contracts';
import { GitError } from '#workspace';

/** A forge whose git cannot be reached is waited for, and does not get an Effect parked. */
export function rethrowAsOutage(error: unknown): never {
  throw error instanceof GitError && error.transient ? new Outage(messageOf(error)) : error;
}
