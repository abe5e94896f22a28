import { canFence, type Settings, type sourceView } from '#contracts';
import { because, exhaustedMeasure, ticketBudget, WARNING_SHARE, type EffectKind } from '#domain';
import {
  checkpointProblems,
  failingEffectKinds,
  firstWaiters,
  liveReplicas,
  modelOutages,
  PERIODS,
  periodSpend,
  refusals,
  row,
  rows,
  ticketFaults,
  type Db,
} from '#store';
import type { View } from '../http/described.js';
import { beingRefused } from '../requesters/requester-views.js';
import { limitProblems, type Replicas } from './limit-problems.js';
import { problem, warning, type Problem } from './problem.js';
import { scheduleProblems } from './schedule-problems.js';

/** This is long enough for a replica to restart. */
const NO_REPLICA_SECONDS = 30;

const NEED_A_MODEL: EffectKind[] = ['assessment', 'relay', 'notice', 'learn'];

/** Problems are worked out from what is stored, so each shows once and goes when its cause does. */
export async function problems(
  db: Db,
  settings: Settings,
  sources: View<typeof sourceView>[],
): Promise<Problem[]> {
  const outages = await modelOutages(db);
  const budgets = await budgetProblems(db, settings);
  const modelWaits = outages.length > 0 || budgets.some(({ severity }) => severity === 'problem');
  const refused = await refusals(db);
  const replicas = await liveReplicas(db);
  // Effects that fail because of a refused credential count as that one problem.
  const isRefusal = (error: string): boolean =>
    refused.some(({ message }) => error.includes(message));
  const failing = (await failingEffectKinds(db)).filter(
    ({ kind, error }) => !(modelWaits && NEED_A_MODEL.includes(kind)) && !isRefusal(error),
  );
  return [
    ...outages.map(({ model, error }) =>
      problem('model', because('problem.model', { model, error })),
    ),
    ...sources.flatMap((source) => source.problems),
    ...(await scheduleProblems(db, settings)),
    ...failing.map(({ kind, error }) =>
      problem('effect', because('problem.effect', { kind, error })),
    ),
    ...(await ticketFaults(db)).map(({ ticketId, error }) =>
      problem('effect', because('problem.ticket', { ticket: ticketId, error })),
    ),
    ...budgets,
    ...(await beingRefused(db, settings)).map(({ name }) =>
      warning('requester', because('problem.requester', { name })),
    ),
    ...limitProblems(replicas),
    ...(await checkpointProblems(db)).map(({ ticketId, problem: cause }) =>
      warning('checkpoint', because('problem.checkpoint', { ticket: ticketId, cause })),
    ),
    ...(await unpricedModel(db, settings)),
    ...(await replicaProblems(db, settings, replicas)),
  ];
}

async function budgetProblems(db: Db, { execution: { budgets } }: Settings): Promise<Problem[]> {
  const spend = await periodSpend(db);
  return PERIODS.flatMap((period) => {
    const [spent, nearly] = [1, WARNING_SHARE].map((share) =>
      exhaustedMeasure(spend[period], budgets[period], share),
    );
    const measure = spent ?? nearly;
    if (!measure) return [];
    const budget = { period: because(`period.${period}`), measure: because(`measure.${measure}`) };
    return spent
      ? problem('budget', because('problem.budget-spent', budget))
      : warning(
          'budget',
          because('problem.budget-nearly-spent', { ...budget, percent: WARNING_SHARE * 100 }),
        );
  });
}

/**
 * Only a replica knows the default model and the catalogue, so this reads what replicas have
 * recorded.
 */
async function unpricedModel(db: Db, { execution }: Settings): Promise<Problem[]> {
  const { model, budgets } = execution;
  if (model.prices || budgets.ticket.tokens !== null) return [];
  const found = await rows<{ name: string }>(
    db,
    `SELECT name FROM known_models WHERE setting = $1 AND NOT priced`,
    [model.name ?? ''],
  );
  const { tokens } = ticketBudget(budgets, { priced: false });
  const instead =
    tokens === null
      ? because('unpriced.unlimited')
      : because('unpriced.tokens', { tokens: tokens.toLocaleString('en') });
  return found.map(({ name }) =>
    warning('budget', because('problem.unpriced', { model: name, instead })),
  );
}

async function replicaProblems(
  db: Db,
  { execution }: Settings,
  replicas: Replicas,
): Promise<Problem[]> {
  if (replicas.length === 0) {
    const { stuck } = await row<{ stuck: boolean }>(
      db,
      `SELECT EXISTS (SELECT FROM tickets WHERE slot = 'awaited' AND slot_since < now() - $1::interval)
           OR EXISTS (SELECT FROM effects WHERE kind = 'assessment' AND parked_at IS NULL AND due_at < now() - $1::interval) AS stuck`,
      [`${NO_REPLICA_SECONDS} seconds`],
    );
    return stuck ? [problem('capacity', because('problem.no-replica'))] : [];
  }
  const open = replicas.filter(({ sandbox }) => sandbox === 'none').map(({ name }) => name);
  const unsandboxed = because('problem.no-sandbox', { replicas: open.join(', ') });
  const stranded = (await firstWaiters(db, execution, 1)).filter(
    ({ pool, slotSince }) =>
      !replicas.some((host) => host.pool === pool) &&
      Date.now() - slotSince.getTime() > NO_REPLICA_SECONDS * 1000,
  );
  return [
    ...stranded.map(({ pool }) =>
      problem(
        'capacity',
        pool
          ? because('problem.no-replica-in-pool', { pool })
          : because('problem.no-replica-without-pool'),
      ),
    ),
    ...(open.length > 0 ? [warning('sandbox', unsandboxed)] : []),
    ...unfencedRepositories(execution, replicas),
  ];
}

function unfencedRepositories(
  { repositories }: Settings['execution'],
  replicas: Replicas,
): Problem[] {
  const unable = replicas.filter(({ sandbox }) => !canFence(sandbox));
  const exposed = repositories.filter(
    ({ network, pool }) => network === 'filtered' && unable.some((one) => one.pool === pool),
  );
  const on = unable.filter(({ pool }) => exposed.some((one) => one.pool === pool));
  const names = (named: { name: string }[]): string => named.map(({ name }) => name).join(', ');
  const why = because('problem.unfenced', { repositories: names(exposed), replicas: names(on) });
  return exposed.length > 0 ? [warning('sandbox', why)] : [];
}
