import type { Usage } from '#contracts';
import type { Spend } from '#domain';
import { row, rows, type Db } from './database.js';

export interface ModelCall extends Usage {
  caller: 'router' | 'executor' | 'subagent';
  repository: string;
  /** This is null for the Router, whose calls belong to a Thread. */
  ticketId: number | null;
  model: string;
}

export const PERIODS = ['daily', 'monthly'] as const;
export type Period = (typeof PERIODS)[number];

const TODAY = `(now() AT TIME ZONE 'UTC')::date`;

/** Sums the `model_calls` rows that have the alias `c`. */
export const SPEND = `
  coalesce(sum(c.input_tokens + c.output_tokens), 0)::float8 AS tokens,
  coalesce(sum(c.cost), 0) AS cost, count(c.id)::integer AS steps`;

/**
 * Stores a call, adds it to the day's spend, and ends its model's outage. Returns the new totals.
 * The day's row lock serialises calls, so exactly one of them sees a threshold being crossed.
 */
export function recordCall(db: Db, call: ModelCall): Promise<Record<Period, Spend>> {
  const { caller, repository, ticketId, model, inputTokens, cachedTokens, outputTokens, cost } =
    call;
  return row(
    db,
    `WITH stored AS (
       INSERT INTO model_calls (caller, repository, ticket_id, model, input_tokens, cached_tokens, output_tokens, cost)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
     ), back AS (DELETE FROM model_outages WHERE model = $4
     ), today AS (
       INSERT INTO daily_spend AS d (day, tokens, cost, steps) VALUES (${TODAY}, $5::integer + $7::integer, $8, 1)
       ON CONFLICT (day) DO UPDATE SET tokens = d.tokens + excluded.tokens, cost = d.cost + $8, steps = d.steps + 1
       RETURNING day, tokens, cost, steps
     ), days AS (SELECT day, tokens, cost, steps FROM daily_spend WHERE day <> ${TODAY} UNION ALL TABLE today)
     ${totalsOf('days')}`,
    [caller, repository, ticketId, model, inputTokens, cachedTokens, outputTokens, cost],
  );
}

export function periodSpend(db: Db): Promise<Record<Period, Spend>> {
  return row(db, totalsOf('daily_spend'));
}

/** Days and months are in UTC. */
function totalsOf(days: string): string {
  const since = (day: string): string => `
    (SELECT json_build_object('tokens', coalesce(sum(tokens), 0), 'cost', coalesce(sum(cost), 0), 'steps', coalesce(sum(steps), 0))
     FROM ${days} WHERE day >= ${day})`;
  return `SELECT ${since(TODAY)} AS daily, ${since(`date_trunc('month', ${TODAY})::date`)} AS monthly`;
}

/** Returns a Ticket's spend, including that of its subagents. */
export function ticketSpend(db: Db, ticketId: number): Promise<Spend & Omit<Usage, 'cost'>> {
  return row(
    db,
    `SELECT ${SPEND}, coalesce(sum(input_tokens), 0)::float8 AS "inputTokens",
            coalesce(sum(cached_tokens), 0)::float8 AS "cachedTokens", coalesce(sum(output_tokens), 0)::float8 AS "outputTokens"
     FROM model_calls c WHERE ticket_id = $1`,
    [ticketId],
  );
}

export async function noteModelOutage(db: Db, model: string, error: string): Promise<void> {
  await db.query(
    `INSERT INTO model_outages AS o (model, error) VALUES ($1, $2)
     ON CONFLICT (model) DO UPDATE SET error = $2, probes = o.probes + 1, probed_at = now()`,
    [model, error],
  );
}

export async function endModelOutage(db: Db, model: string): Promise<void> {
  await db.query(`DELETE FROM model_outages WHERE model = $1`, [model]);
}

/**
 * Leaves out an outage after only one failed probe, and one of a model that nobody has called for
 * an hour.
 */
export function modelOutages(db: Db): Promise<{ model: string; error: string }[]> {
  return rows(
    db,
    `SELECT model, error FROM model_outages WHERE probes > 1 AND probed_at > now() - interval '1 hour' ORDER BY model`,
  );
}
