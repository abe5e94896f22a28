import type { CheckState } from '../../contract/forge.js';
import { digest } from '../digest.js';
import type { Check } from '../repository-reader.js';
import type { ForgeSources } from '../settings.js';

/** How long a failed check waits for those that are still pending. */
export type CiSettings = Pick<ForgeSources, 'pendingCheckSeconds'>;

const CLOCK_DIFFERENCE_MS = 60_000;

/**
 * The checks that failed, or none if all passed. Null while there is nothing to say either way.
 * Failures wait for the checks that are still running, but only so long, and never for a person.
 */
export function verdictOf(
  checks: Check[],
  ciSettings: CiSettings,
  now = Date.now(),
): Check[] | null {
  const inState = (wanted: CheckState): Check[] => checks.filter(({ state }) => state === wanted);
  const failed = inState('failed');
  if (failed.length === 0)
    return checks.length > 0 && inState('passed').length === checks.length ? [] : null;
  const cutoff = now - ciSettings.pendingCheckSeconds * 1000;
  const overdue = failed.some(({ endedAt }) => endedAt === null || Date.parse(endedAt) <= cutoff);
  return overdue || inState('pending').length === 0 ? failed : null;
}

/** Names one outcome of a commit's checks. A rerun has another. */
export function outcomeOf(checks: Check[]): string {
  return digest(checks.map(({ attempt, state }) => `${attempt} ${state}`).sort());
}

/** Says whether a failure is waiting for other checks, so that time alone will change the verdict. */
export function isUndecided(checks: Check[], ciSettings: CiSettings): boolean {
  const hasFailed = checks.some(({ state }) => state === 'failed');
  return hasFailed && !verdictOf(checks, ciSettings, Date.now() - CLOCK_DIFFERENCE_MS);
}

/**
 * Changes whenever the engine should look at these checks, and is null while it need not. The engine
 * judges by its own clock, which may be behind, so a wait that has run out is announced twice.
 */
export function checksVersion(checks: Check[], ciSettings: CiSettings): string | null {
  if (!verdictOf(checks, ciSettings)) return null;
  const certain = verdictOf(checks, ciSettings, Date.now() - CLOCK_DIFFERENCE_MS);
  return certain ? outcomeOf(checks) : `${outcomeOf(checks)} just now`;
}
