import { QUOTA_RESERVE } from '#contracts';
import { because, verbatim, type Explained } from '#domain';
import type { FailingLookups, QuotaHealth, RepositoryAccess, ScopeHealth } from '#store';
import { problem, warning, type Problem } from './problem.js';

/** A shorter wait that a platform asks for is ordinary pacing. */
const LONG_BLOCK_MS = 300_000;

/** Holds what was measured of one Source that is connected. */
export interface Measurements {
  name: string;
  title: string;
  paused: boolean;
  /** These are the platform's messages about credentials that it refuses. */
  refusals: string[];
  reads: ScopeHealth[];
  quotas: QuotaHealth[];
  access: RepositoryAccess[];
  lookups: FailingLookups | undefined;
  /** This is null unless its polls are overdue. */
  silentSeconds: number | null;
}

/** One cause makes many things fail, so only the most basic causes are listed. */
export function sourceProblems(measured: Measurements): Problem[] {
  const { name, title: source, refusals, reads, quotas, access, lookups, silentSeconds } = measured;
  if (measured.paused) return refusals.map((message) => problem('source', verbatim(message)));
  const ofQuota = quotas.flatMap((quota) => quotaProblem(source, quota) ?? []);
  const isBlocked = ofQuota.some(({ severity }) => severity === 'problem');
  const isExplained = (error: string): boolean =>
    isBlocked || refusals.some((message) => error.includes(message));

  const unseen = access.filter(
    ({ problem: why }) => why?.reasonCodes[0]?.code === 'problem.unseen-repository',
  );
  const failing = reads.find(
    ({ scope, state }) =>
      state === 'error' && !unseen.some(({ repository }) => repository === scope),
  );
  const error = failing && describeFailure(failing);
  const causes: (Explained | false | null | undefined)[] = [
    ...refusals.map(verbatim),
    silentSeconds !== null &&
      because('problem.silent', { source, minutes: Math.ceil(silentSeconds / 60) }),
    error !== undefined &&
      !isExplained(error) &&
      because('problem.source', { source: name, error }),
    lookups &&
      !failing &&
      !isExplained(lookups.error) &&
      because('problem.lookups', { ...lookups, source }),
    ...access.map(({ problem: why }) => why),
  ];
  return [...causes.flatMap((why) => (why ? problem('source', why) : [])), ...ofQuota];
}

export function describeFailure({ scope, lastError }: ScopeHealth): string {
  return `${scope}: ${String(lastError)}`;
}

function quotaProblem(
  source: string,
  { account, limit, remaining, resetsAt, blockedUntil }: QuotaHealth,
): Problem | null {
  const msUntil = (time: Date | null): number => (time ? time.getTime() - Date.now() : 0);
  const about = (
    ms: number,
  ): { source: string; account: string; minutes: number; fix: Explained } => ({
    source,
    account,
    minutes: Math.ceil(ms / 60_000),
    fix: because('quota.fix'),
  });
  const [blockedMs, resetMs] = [msUntil(blockedUntil), msUntil(resetsAt)];
  if (blockedMs > (remaining === 0 ? 0 : LONG_BLOCK_MS))
    return problem('source', because('problem.quota-spent', about(blockedMs)));
  const isLow = limit !== null && remaining !== null && remaining < limit * QUOTA_RESERVE.fromCi;
  return isLow && resetMs > 0
    ? warning('source', because('problem.quota-low', { ...about(resetMs), remaining, limit }))
    : null;
}
