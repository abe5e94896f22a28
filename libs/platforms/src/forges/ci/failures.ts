import { stripVTControlCharacters } from 'node:util';
import { LRUCache } from 'lru-cache';
import { Outage, storable } from '#contracts';
import type { CheckReport, CiReport } from '../../contract/forge.js';
import type { Check, RepositoryReader } from '../repository-reader.js';

const LOGS_READ = 8;
const TAIL_CHARACTERS = 6000;
/** Room for the clean-up steps, which follow the one that failed. */
const WINDOW_CHARACTERS = 500_000;
const KEPT_MS = 3_600_000;

/** Each job that ends sends an event, and each event asks for the logs of all the failed jobs. */
export class Logs {
  private readonly tails = new LRUCache<string, string, Check>({
    max: 256,
    ttl: KEPT_MS,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => readLog(context),
  });

  tailOf(repository: string, check: Check): Promise<string> {
    return this.tails.forceFetch(`${repository} ${check.attempt}`, { context: check });
  }
}

export async function readCi(repo: RepositoryReader, number: number): Promise<CiReport> {
  const { headCommit: head, baseBranch } = (await repo.readPull(number)).thread.pullRequest;
  const checks = await repo.readChecks(head, number);
  return { head, checks: await explain({ repo, logs: new Logs() }, checks, baseBranch) };
}

/** Adds to each failure the end of its log, and whether the `base` branch fails it too. */
export async function explain(
  { repo, logs }: { repo: RepositoryReader; logs: Logs },
  checks: Check[],
  base: string | null,
): Promise<CheckReport[]> {
  const failed = checks.filter(({ state }) => state === 'failed');
  const baseHead = base !== null && failed.length > 0 ? await repo.headOf(base) : null;
  const onBase = baseHead ? await repo.readChecks(baseHead) : [];
  return Promise.all(
    checks.map(async (check) => {
      const { name, state, url, summary } = check;
      if (state !== 'failed') return { name, state, url, log: '', failsOnBase: null };
      const log = failed.indexOf(check) < LOGS_READ ? await logs.tailOf(repo.name, check) : '';
      const twins = onBase.filter((other) => other.name === name).map((other) => other.state);
      const failsOnBase = twins.includes('failed') || (twins.includes('passed') ? false : null);
      return {
        name,
        state,
        url,
        log: log || storable(summary.slice(0, TAIL_CHARACTERS)),
        failsOnBase,
      };
    }),
  );
}

/** Empty where there is none to be had: a failure is still worth telling without its log. */
async function readLog({ openLog }: Check): Promise<string> {
  let end = '';
  try {
    const log = await openLog?.();
    if (!log) return '';
    for await (const chunk of log.pipeThrough(new TextDecoderStream()))
      end = (end + chunk).slice(-WINDOW_CHARACTERS);
  } catch (error) {
    // A rate limit or a refused credential says when to try again, and the log can be had then.
    if (error instanceof Outage && error.retryAfterMs) throw error;
    return '';
  }
  const lines = stripVTControlCharacters(end)
    .split(/\r?\n/)
    .map((line) => line.replace(/^\d{4}-[\d-]+T[\d:.]+Z /, ''));
  const lastError = lines.findLastIndex((line) => line.startsWith('##[error]'));
  const kept = lastError < 0 ? lines : lines.slice(0, lastError + 1);
  return storable(kept.join('\n').trimEnd().slice(-TAIL_CHARACTERS));
}
