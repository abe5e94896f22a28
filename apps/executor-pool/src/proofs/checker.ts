import { repositorySettings, Secrets, type Log, type Settings } from '#contracts';
import type { CheckRun } from '#domain';
import type { Platforms } from '#platforms';
import type { Sandbox } from '#workspace';
import { publicOutput } from '../executor/public-text.js';
import { TicketNetworks } from '../network/ticket-networks.js';
import { Bases } from '../workspaces/bases.js';
import { CleanCopies, type CleanCopy } from '../workspaces/clean-copies.js';
import { showSetUp } from '../workspaces/orientation.js';
import { Origins } from '../workspaces/origins.js';
import { SandboxViews } from '../workspaces/sandbox-views.js';
import { openSandbox, type SandboxConfig } from '../workspaces/sandbox.js';
import { runCheck } from './run-check.js';

export interface CheckRequest {
  repository: string;
  settings: Settings;
  commit: string;
  command: string;
  /** This is asked after each run. All the runs share one copy. */
  runsAgain?: (runs: CheckRun[]) => boolean;
}

/** Runs a command on a clean copy of a commit, as a proof does, but with no Ticket and no store. */
export class Checker {
  private readonly copies: CleanCopies;

  private constructor(
    private readonly config: SandboxConfig,
    private readonly platforms: Platforms,
    readonly sandbox: Sandbox,
    log: Log,
  ) {
    this.copies = new CleanCopies(
      config,
      new SandboxViews(config, sandbox, new TicketNetworks(config, sandbox)),
      new Origins(config, platforms),
      new Bases(config, sandbox),
      log,
    );
  }

  static async open(config: SandboxConfig, platforms: Platforms, log: Log): Promise<Checker> {
    return new Checker(config, platforms, await openSandbox(config, log), log);
  }

  async run(request: CheckRequest, signal: AbortSignal): Promise<CheckRun[]> {
    const { repository, settings, commit, command, runsAgain } = request;
    const forge = this.platforms.forge(repository);
    const { defaultBranch: base, committer } = await forge.repository(repository);
    const ticket = { id: 0, repository, shortName: 'commit' };
    await using copy = await this.copies.make(
      { ticket, committer, settings, trusted: true, base, commit, isAlone: true },
      signal,
    );

    const { setupSecrets } = repositorySettings(settings, repository);
    const secrets = new Secrets(setupSecrets.map((name) => this.config.env[name] ?? ''));
    const limits = { seconds: settings.execution.checkSeconds, lacking: [] };
    const runs: CheckRun[] = [];
    do {
      const run = await runCheck(copy, command, limits, signal);
      const output = [failedSetUp(copy, run), run.output].filter(Boolean).join('\n');
      runs.push({ ...run, output: secrets.redact(publicOutput(output, copy.paths)) });
    } while (runsAgain?.(runs));
    return runs;
  }
}

/** A detected set-up may fail without ending the check, and is then the likely cause of a failure. */
function failedSetUp({ setUp }: CleanCopy, { result }: CheckRun): string | null {
  if (result === 'passed' || setUp instanceof Error) return null;
  return setUp.steps.some(({ status }) => status !== 0) ? showSetUp(setUp) : null;
}
