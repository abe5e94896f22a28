import { abridge, repositorySettings } from '#contracts';
import { needsAnotherRun, screenRuns, type CheckRun } from '#domain';
import { CommitFiles, type TreeEntry } from '#workspace';
import type { CaseRepository } from './case-repository.js';
import type { PassedOver } from './runs.js';
import { belongsToTests, runnerScripts } from './test-suite.js';
import type { Workbench } from './workbench.js';

const KEPT_OUTPUT = 2000;

export type Refusal = Pick<PassedOver, 'reason' | 'output'>;

export interface Verdict {
  result: 'passed' | 'failed';
  reason: string;
  output: string;
}

/**
 * Runs one past change's tests on any version of the code: its parent's, its own, or an agent's.
 * Each version is committed afresh with that change's tests and their configuration. The commits
 * are on no branch, so the copy in which an agent's code runs does not hold the true change.
 */
export class Judge {
  private constructor(
    private readonly bench: Workbench,
    private readonly repository: CaseRepository,
    private readonly command: string,
    private readonly withTests: (files: TreeEntry[]) => TreeEntry[],
    private readonly commits: Record<'before' | 'after', string>,
  ) {}

  static async open(bench: Workbench, commit: string, command: string): Promise<Judge> {
    const source = bench.history.repository.path;
    const parent = await CommitFiles.resolve(source, `${commit}^`);
    const { testFiles } = repositorySettings(bench.settings.shared, bench.history.root);
    const scripts = await runnerScripts(await CommitFiles.at(source, commit), command);
    const isPutBack = ({ path }: TreeEntry): boolean =>
      belongsToTests(path, testFiles) || scripts.has(path);

    const repository = await bench.copyUpTo(parent);
    const trueFiles = await repository.takeFiles(source, commit);
    const tests = trueFiles.filter(isPutBack);
    const withTests = (files: TreeEntry[]): TreeEntry[] => [
      ...files.filter((file) => !isPutBack(file)),
      ...tests,
    ];
    const parentFiles = await (await CommitFiles.at(source, parent)).entries();
    const before = await repository.commit(withTests(parentFiles), await repository.tipOf());
    // Set-up runs on the branch, with its secrets, so the branch has only the team's own code.
    await repository.moveBranch(before);
    const after = await repository.commit(trueFiles, before);
    return new Judge(bench, repository, command, withTests, { before, after });
  }

  /** Returns why the change cannot be a case, or null if its tests fail before and pass after. */
  async qualify(repeats: number | null): Promise<Refusal | null> {
    for (const side of ['after', 'before'] as const) {
      const runs = await this.run(this.commits[side], (done) => needsAnotherRun(done, repeats));
      const reason = screenRuns(side, runs);
      if (reason) return { reason, output: failureIn(runs) };
    }
    return null;
  }

  /** Judges what an agent pushed to its copy of the repository. */
  async judge(copy: CaseRepository, branch: string): Promise<Verdict> {
    const { repository, commits } = this;
    const tip = await copy.tipOf(branch);
    if (!tip) return { result: 'failed', reason: 'nothing was pushed', output: '' };
    const files = this.withTests(await repository.takeFiles(copy.path, tip));
    const commit = await repository.commit(files, commits.before);
    if (await repository.haveSameFiles(commit, commits.before)) {
      const reason = 'nothing changed but tests and their configuration';
      return { result: 'failed', reason, output: '' };
    }

    const runs = await this.run(commit);
    return runs.every(({ result }) => result === 'passed')
      ? { result: 'passed', reason: 'the tests pass', output: '' }
      : { result: 'failed', reason: 'the tests fail', output: failureIn(runs) };
  }

  private run(commit: string, runsAgain?: (runs: CheckRun[]) => boolean): Promise<CheckRun[]> {
    const { bench, command } = this;
    const repository = this.repository.path;
    const settings = bench.settings.forCopy(repository);
    return bench.checker.run({ repository, settings, commit, command, runsAgain }, bench.signal);
  }
}

function failureIn(runs: CheckRun[]): string {
  const failed = runs.find(({ result }) => result === 'failed');
  const late = failed?.cause === 'timeout' ? '\nIt took longer than execution.checkSeconds.' : '';
  return abridge(failed?.output ?? '', KEPT_OUTPUT) + late;
}
