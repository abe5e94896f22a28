import type { SourceMemory } from '#contracts';
import type { IncomingTrigger, Sender, Thread, TriggerDetail } from '#domain';
import type { ThreadEvents } from '../../contract/source.js';
import { digest } from '../digest.js';
import type { Check, PullSnapshot, RepositoryReader } from '../repository-reader.js';
import { systemTrigger } from '../triggers.js';
import { explain, type Logs } from './failures.js';
import { outcomeOf, verdictOf, type CiSettings } from './verdict.js';

/** How many commits back a recovery of the default branch is looked for. */
const COMMITS_SEARCHED = 10;

export interface CiContext {
  repo: RepositoryReader;
  logs: Logs;
  memory: SourceMemory;
  ciSettings: CiSettings;
}

/** What an open pull request's current head has to say: a conflict, and how CI went. */
export async function triggersOfHead(
  context: CiContext,
  { thread, conflicts }: PullSnapshot,
): Promise<IncomingTrigger[]> {
  const { repo, memory, ciSettings } = context;
  const { headCommit: head, baseBranch, state } = thread.pullRequest;
  if (state !== 'open') return [];
  const triggers = conflicts ? [conflictTrigger(thread, head)] : [];
  const checks = await repo.readChecks(head, thread.number);
  const failed = verdictOf(checks, ciSettings);
  const id = `${thread.id}:ci:${head}:${outcomeOf(checks)}`;
  if (failed && !(await memory.trigger(id))) {
    const detail = await detailOf(context, head, failed, baseBranch);
    triggers.push(systemTrigger(thread, { id, kind: 'ci', sender: ciOf(thread), detail }));
  }
  return triggers;
}

export function conflictTrigger(thread: Thread, head: string): IncomingTrigger {
  const id = `${thread.id}:conflict:${head}`;
  return systemTrigger(thread, { id, kind: 'conflict', sender: ciOf(thread), detail: { head } });
}

/** The default branch's head, if it fails checks other than those that it was last heard to fail. */
export async function readBranchFailure(context: CiContext): Promise<ThreadEvents | null> {
  const { repo, memory, ciSettings } = context;
  const found = await repo.describe();
  const head = found && (await repo.headOf(found.defaultBranch));
  const failed = head ? verdictOf(await repo.readChecks(head), ciSettings) : null;
  if (!found || !head || !failed?.length) return null;
  const last = await memory.lastBranchFailure(repo.name);
  if (last && (await stillFails(repo, last, { head, failed }, ciSettings))) return null;

  const names = namesOf(failed);
  const thread: Thread = {
    id: `${repo.source}:${found.id}:commit:${head}`,
    source: repo.source,
    repository: repo.name,
    number: 0,
    kind: 'branch',
    title: `${found.defaultBranch} fails ${names} at ${head.slice(0, 7)}`,
    url: `${found.url}/commit/${head}`,
    pullRequest: null,
  };
  const trigger = systemTrigger(thread, {
    id: `${thread.id}:${digest(names)}`,
    kind: 'branch-ci',
    scope: 'branchCi',
    sender: ciOf(thread),
    detail: await detailOf(context, head, failed, null),
  });
  return { thread, triggers: [trigger] };
}

/** Green is not a Trigger, so whether the branch recovered in between is asked of its commits. */
async function stillFails(
  repo: RepositoryReader,
  last: NonNullable<TriggerDetail['ci']>,
  { head, failed }: { head: string; failed: Check[] },
  ciSettings: CiSettings,
): Promise<boolean> {
  if (namesOf(last.failures) !== namesOf(failed)) return false;
  for (const sha of await repo.recentCommits(head, COMMITS_SEARCHED)) {
    const then = verdictOf(await repo.readChecks(sha), ciSettings);
    if (then && namesOf(then) !== namesOf(failed)) return false;
    if (sha === last.head) break;
  }
  return true;
}

function ciOf({ source }: Thread): Sender {
  return { id: `${source}:ci`, name: 'CI', kind: 'bot' };
}

function namesOf(checks: { name: string }[]): string {
  return [...new Set(checks.map(({ name }) => name))].sort().join(', ');
}

async function detailOf(
  context: CiContext,
  head: string,
  failed: Check[],
  base: string | null,
): Promise<TriggerDetail> {
  const failures = (await explain(context, failed, base)).map(
    ({ name, url, log, failsOnBase }) => ({
      name,
      url,
      log,
      failsOnBase,
    }),
  );
  return { ci: { head, failures } };
}
