import { setTimeout as sleep } from 'node:timers/promises';
import { abridge, SetupError } from '#contracts';
import { modelOutages, periodSpend, ticketSpend, type Db } from '#store';
import type { AdminClient } from '../admin-client.js';
import { Follower, type Ending } from '../ask/follower.js';
import { startForWork } from '../ask/private-services.js';
import type { AskSettings } from '../ask/settings.js';
import { measureSpend } from '../ask/spend.js';
import { askDirectory } from '../ask/state.js';
import type { Lifetime } from '../lifetime.js';
import type { Narrator } from '../narrator.js';
import { removeCode, type Workbench } from './workbench.js';

const POLL_MS = 200;
const MAX_REQUEST_LENGTH = 20_000;
const PREFACE =
  'Make this change to the repository, and push it. Nobody can answer questions, so decide for yourself.';

export class BudgetSpent extends Error {}

export interface Task {
  repository: string;
  request: string;
  model: string;
  minutes: number;
  /** This is what is left of the run's budget. */
  dollars: number;
  /** This is told what the task has cost so far, so that a run which is killed still counts it. */
  onCost: (cost: number) => void;
}

export interface Work extends Ending {
  cost: number;
  tokens: number;
  seconds: number;
  ranOutOfTime: boolean;
  /** The Ticket failed before its model was called, as it does when set-up fails. */
  neverBegan: boolean;
}

/** Gives requests to the services that `ask` runs, one at a time. */
export class Agent {
  private constructor(
    private readonly bench: Workbench,
    private readonly file: AskSettings,
    private readonly db: Db,
    private readonly admin: AdminClient,
  ) {}

  static async start(bench: Workbench, file: AskSettings, lifetime: Lifetime): Promise<Agent> {
    const { directory, hidden, env } = bench;
    const { db, admin } = await startForWork(askDirectory(directory), { hidden }, env, lifetime);
    return new Agent(bench, file, db, admin);
  }

  /** Throws if the work was cut short by something that is not the model's doing. */
  async work(task: Task, narrator: Pick<Narrator, 'say'>): Promise<Work> {
    const { bench, db, admin } = this;
    const { repository, model, dollars } = task;
    const limit = (await periodSpend(db)).monthly.cost + dollars;
    await this.file.apply(admin, bench.settings.forAttempt(repository, model, limit));

    const spendSoFar = await measureSpend(db);
    const spent = new AbortController();
    const late = AbortSignal.timeout(task.minutes * 60_000);
    const signal = AbortSignal.any([bench.signal, spent.signal, late]);
    const follower = new Follower(db, admin, narrator, signal, false);
    const meter = async (): Promise<void> => {
      const { cost } = await spendSoFar();
      task.onCost(cost);
      if (cost >= dollars) spent.abort();
    };

    const began = performance.now();
    const text = `${PREFACE}\n\n${abridge(task.request, MAX_REQUEST_LENGTH)}`;
    const following = follower.request(repository, text);
    const ended = following.then(
      () => true,
      () => true,
    );
    while (!(await Promise.race([ended, sleep(POLL_MS, false)]))) await meter();
    const ending = await following;
    const seconds = Math.round((performance.now() - began) / 100) / 10;
    const { ticket, outcome, message } = ending;
    if (ticket && !ticket.outcome) await follower.stop(ticket.id);
    await follower.stopAll(bench.signal).finally(meter);

    bench.signal.throwIfAborted();
    const wasCut = outcome === 'stopped' || (!ticket && outcome === 'failed');
    if (wasCut && spent.signal.aborted) throw new BudgetSpent();
    if (wasCut && !ticket) throw new SetupError(`${model} could not read the request. ${message}`);
    const [outage] = wasCut ? await modelOutages(db) : [];
    if (outage) throw new SetupError(`${outage.model} did not answer: ${outage.error}`);

    await removeCode(askDirectory(bench.directory));
    const { cost, tokens } = await spendSoFar();
    const neverBegan = ticket !== null && (await ticketSpend(db, ticket.id)).steps === 0;
    return { ...ending, cost, tokens, seconds, ranOutOfTime: wasCut, neverBegan };
  }
}
