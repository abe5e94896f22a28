import { Controller, Get, Query } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { usageQuery, type UsageQuery } from '#contracts';
import type { Spend } from '#domain';
import { row, rows, SPEND } from '#store';

type Share = Spend & { name: string };

interface UsageReport {
  since: string;
  total: Spend;
  byRepository: Share[];
  byRequester: Share[];
  byOutcome: Share[];
  mergedPullRequests: number;
  /** All that was spent, on work that came to nothing too, for each pull request that was merged. */
  costPerMergedPullRequest: number | null;
}

const CALLS = `model_calls c LEFT JOIN tickets t ON t.id = c.ticket_id WHERE c.created_at >= $1`;

@Controller('api/v1/usage')
export class UsageController {
  constructor(private readonly database: DataSource) {}

  @Get()
  async show(@Query({ schema: usageQuery }) query: UsageQuery): Promise<UsageReport> {
    const db = this.database.manager;
    const since = query.since ?? `${new Date().toISOString().slice(0, 'YYYY-MM'.length)}-01`;
    const from = [new Date(since)];
    // The Router's calls belong to no Ticket.
    const by = (name: string): Promise<Share[]> =>
      rows(
        db,
        `SELECT coalesce(${name}, '(routing)') AS name, ${SPEND} FROM ${CALLS} GROUP BY 1 ORDER BY cost DESC, 1`,
        from,
      );

    const total = await row<Spend>(db, `SELECT ${SPEND} FROM ${CALLS}`, from);
    const { merged } = await row<{ merged: number }>(
      db,
      `SELECT count(*)::integer AS merged FROM subscriptions s JOIN threads h ON h.id = s.thread_id
       WHERE s.tie = 'opened' AND h.pull_request ->> 'state' = 'merged' AND (h.pull_request ->> 'closedAt')::timestamptz >= $1`,
      from,
    );
    return {
      since,
      total,
      byRepository: await by('c.repository'),
      byRequester: await by(
        `(t.mandate #>> '{requester,source}') || ':' || (t.mandate #>> '{requester,name}')`,
      ),
      byOutcome: await by(`t.outcome, CASE WHEN t.id IS NOT NULL THEN 'open' END`),
      mergedPullRequests: merged,
      costPerMergedPullRequest: merged > 0 ? total.cost / merged : null,
    };
  }
}
