import { PASSED_OVER } from '#domain';
import { askDirectory } from '../ask/state.js';
import { oneLine } from '../narrator.js';
import { BudgetSpent, type Agent, type Work } from './agent.js';
import { Judge } from './judge.js';
import type { Progress } from './progress.js';
import { describeAttempt, shortId, tailOf } from './report.js';
import type { Attempt, Case, Run, Runs } from './runs.js';
import { select } from './select.js';
import type { CaseRepository } from './case-repository.js';
import { removeCode, type Workbench } from './workbench.js';

/**
 * Takes a run from wherever it is to its end. Every model tries a case before the next is looked
 * for, so a run that stops early still compares its models on the same cases.
 */
export class Replayer {
  private agent: Agent | undefined;

  constructor(
    private readonly run: Run,
    private readonly runs: Runs,
    private readonly bench: Workbench,
    private readonly progress: Progress,
    private readonly startAgent: () => Promise<Agent>,
  ) {}

  async finish(): Promise<void> {
    const { run, bench } = this;
    for (const directory of [bench.directory, askDirectory(bench.directory)])
      await removeCode(directory);
    try {
      for (const known of run.cases) await this.replay(known);
      while (run.cases.length < run.count && run.candidates[0]) await this.look(run.candidates[0]);
      run.status = 'finished';
    } catch (error) {
      if (!(error instanceof BudgetSpent)) throw error;
      run.status = 'over-budget';
    }
    this.runs.save(run);
  }

  private async look(commit: string): Promise<void> {
    const { run, bench, progress } = this;
    const change = await bench.history.read(commit);
    const title = oneLine(change.title);
    const selected = await select(bench, change, run, (command) =>
      progress.begin(shortId(commit), `Trying before and after: ${oneLine(command)}`),
    );
    run.candidates.shift();
    if ('reason' in selected) {
      run.passedOver.push({ commit, title, ...selected });
      this.runs.save(run);
      const why = `Passed over, ${PASSED_OVER[selected.reason]}: ${title}`;
      progress.say(shortId(commit), `${why}\n${tailOf(selected.output)}`);
      return removeCode(bench.directory);
    }

    const found = { commit, title, command: selected.command, attempts: [] };
    run.cases.push(found);
    this.runs.save(run);
    progress.say(shortId(commit), `Case ${run.cases.length} of ${run.count}: ${title}`);
    await this.replay(found, selected.judge);
  }

  private async replay(replayed: Case, opened?: Judge): Promise<void> {
    const { run, bench, progress } = this;
    const { commit, command, attempts } = replayed;
    let judge = opened;
    for (const model of run.models.filter((name) => !attempts.some((one) => one.model === name))) {
      if (!this.canAfford(model)) throw new BudgetSpent();
      const { parent, request } = await bench.history.read(commit);
      const copy = await bench.copyUpTo(String(parent));
      const work = await this.work(copy, { commit, model, request: String(request) });

      progress.step(shortId(commit), `Judging the work of ${model}`);
      judge ??= await Judge.open(bench, commit, command);
      const { ticket, cost, tokens, seconds } = work;
      const verdict = await verdictOn(work, copy, judge);
      const attempt = { model, ...verdict, ticket: ticket?.id ?? null, cost, tokens, seconds };
      attempts.push(attempt);
      this.runs.save(run);
      progress.say(shortId(commit), describeAttempt(attempt));
    }
    await removeCode(bench.directory);
  }

  /** An attempt that the budget cuts short is wasted, so none begins with less than the usual cost. */
  private canAfford(model: string): boolean {
    const { cases, budget, cost } = this.run;
    const own = cases.flatMap(({ attempts }) => attempts.filter((one) => one.model === model));
    const usual = own.reduce((sum, one) => sum + one.cost / own.length, 0);
    return cost + usual < budget;
  }

  private async work(
    copy: CaseRepository,
    { commit, model, request }: Record<'commit' | 'model' | 'request', string>,
  ): Promise<Work> {
    const { run, bench, progress } = this;
    progress.begin(shortId(commit), `${model} is working`);
    this.agent ??= await this.startAgent();
    run.isolated &&= bench.checker.sandbox.kind !== 'none';
    const before = run.cost;
    const onCost = (cost: number): void => {
      if (run.cost === before + cost) return;
      run.cost = before + cost;
      this.runs.save(run);
    };
    const say = (who: string, what: string): void => {
      if (who === 'Problem') progress.say(who, what);
      else progress.step(shortId(commit), `${model}: ${what}`);
    };
    const limits = { minutes: run.minutes, dollars: run.budget - before };
    return this.agent.work({ repository: copy.path, request, model, ...limits, onCost }, { say });
  }
}

/** What was pushed is judged, whatever the model says of it. */
async function verdictOn(
  { ticket, outcome, message, neverBegan, ranOutOfTime }: Work,
  copy: CaseRepository,
  judge: Judge,
): Promise<Pick<Attempt, 'result' | 'reason' | 'output'>> {
  if (!ticket) return { result: 'failed', reason: 'the Router opened no Ticket', output: message };
  if (neverBegan) return { result: 'error', reason: 'the work could not begin', output: message };
  const verdict = await judge.judge(copy, ticket.branch);
  if (verdict.result === 'passed' || outcome === 'completed') return verdict;
  const ending = ranOutOfTime ? 'time ran out' : `the Ticket's outcome was "${outcome}"`;
  return {
    ...verdict,
    reason: `${verdict.reason}, and ${ending}`,
    output: verdict.output || message,
  };
}
