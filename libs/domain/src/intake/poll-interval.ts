/** What decides how often a repository is polled. Each time is an age in seconds, or null for never. */
export interface PollFacts {
  added: number;
  /** This is the age of the last webhook that arrived for the repository. */
  webhook: number | null;
  /** This is the age of the newest issue, comment or event that a poll has seen. */
  news: number | null;
  /** The last poll failed, at least in part, another process made it, or an outage has just ended. */
  isInDoubt: boolean;
  /** The last poll saw something that will change with no further event, such as a wait. */
  isUnsettled: boolean;
  /** An open Ticket in the repository has changed in the last hour. */
  hasWork: boolean;
}

/** This says whether the forge's cheap summary of a repository has changed since its last poll. */
export type FingerprintState = 'changed' | 'same' | 'unknown';

export interface PollLimits {
  usualSeconds: number;
  slowestSeconds: number;
}

const DAY_SECONDS = 86_400;
/** A webhook may seem this much older than its event, since the forge has a clock of its own. */
const CLOCK_DIFFERENCE_SECONDS = 300;
/** These multiply the usual interval. */
const BESIDE_WEBHOOKS = 4;
const WHEN_QUIET = 10;

/**
 * Webhooks are trusted until a poll sees something that is newer than the last of them. A
 * repository where nothing has happened since it was added, over a day ago, goes by the `others`.
 */
export function getsWebhooks(facts: PollFacts, others: readonly PollFacts[]): boolean {
  const isUnused = facts.webhook === null && facts.news === null && facts.added > DAY_SECONDS;
  return (isUnused ? others : [facts]).some(
    ({ webhook, news }) =>
      webhook !== null && webhook <= (news ?? Infinity) + CLOCK_DIFFERENCE_SECONDS,
  );
}

/** Returns how long after its last poll a repository is polled again. */
export function pollInterval(
  facts: PollFacts & { getsWebhooks: boolean; fingerprint: FingerprintState },
  { usualSeconds, slowestSeconds }: PollLimits,
): number {
  const { fingerprint, isUnsettled, hasWork } = facts;
  const slowest = Math.max(slowestSeconds, usualSeconds);
  const slower = (times: number): number => Math.min(usualSeconds * times, slowest);
  if (facts.isInDoubt) return usualSeconds;
  if (facts.getsWebhooks)
    return fingerprint === 'changed' || isUnsettled || hasWork ? slower(BESIDE_WEBHOOKS) : slowest;
  if (fingerprint === 'changed') return 0;
  if (isUnsettled) return usualSeconds;
  if (fingerprint === 'same') return slower(WHEN_QUIET);
  if (hasWork) return usualSeconds;
  const quietDays = Math.floor(Math.min(facts.added, facts.news ?? Infinity) / DAY_SECONDS);
  return slower(Math.min(1 + quietDays, WHEN_QUIET));
}
