import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Counter, Registry } from 'prom-client';
import { DataSource } from 'typeorm';
import { Outage, type Settings } from '#contracts';
import {
  exhaustedMeasure,
  ticketBudget,
  WARNING_SHARE,
  type Measure,
  type Spend,
  type Ticket,
} from '#domain';
import { Logger } from '#service';
import {
  PERIODS,
  periodSpend,
  readSettings,
  recordCall,
  ticketSpend,
  type ModelCall,
  type Period,
} from '#store';
import type { Meter } from './session.js';

const HELD_POLL_MS = 1000;

type Limits = Settings['execution']['budgets'];

export class OverBudget extends Error {
  constructor(readonly measure: Measure) {
    super(`The Ticket has used its budget of ${measure}.`);
  }
}

/** Counts every model call, and holds back those that a budget has no room for. */
@Injectable()
export class Budgets {
  private readonly tokens: Counter;

  constructor(
    private readonly database: DataSource,
    private readonly log: Logger,
    registry: Registry,
  ) {
    this.tokens = new Counter({
      name: 'superagent_model_tokens_total',
      help: 'Tokens sent to and received from models. The cached ones are part of the input.',
      labelNames: ['caller', 'model', 'type'],
      registers: [registry],
    });
  }

  /**
   * The Router holds no slot, so it does not wait for a budget. It fails as in an outage, and is
   * tried again.
   */
  forRouter(repository: string, { execution: { budgets: limits } }: Settings): Meter {
    return {
      admit: async () => {
        const hold = holdOn(await periodSpend(this.database.manager), limits);
        if (hold) throw new Outage(hold);
      },
      record: (model, usage) =>
        this.record({ caller: 'router', repository, ticketId: null, model, ...usage }, limits),
    };
  }

  forTicket(
    { id, repository, allowances, mandate }: Ticket,
    caller: 'executor' | 'subagent',
  ): Meter {
    const db = this.database.manager;
    let admittedUnder: Limits | undefined;
    return {
      admit: async (model, signal) => {
        for (;;) {
          const [limits, own, all] = await Promise.all([
            this.limits(),
            ticketSpend(db, id),
            periodSpend(db),
          ]);
          const budget = ticketBudget(limits, model, mandate.schedule?.budget);
          const measure = exhaustedMeasure(own, budget, allowances);
          if (measure) throw new OverBudget(measure);
          admittedUnder = limits;
          if (!holdOn(all, limits)) return;
          await sleep(HELD_POLL_MS, null, { signal });
        }
      },
      record: async (model, usage) =>
        this.record(
          { caller, repository, ticketId: id, model, ...usage },
          admittedUnder ?? (await this.limits()),
        ),
    };
  }

  private async limits(): Promise<Limits> {
    return (await readSettings(this.database.manager)).execution.budgets;
  }

  private async record(call: ModelCall, limits: Limits): Promise<void> {
    for (const type of ['input', 'cached', 'output'] as const)
      this.tokens.inc({ caller: call.caller, model: call.model, type }, call[`${type}Tokens`]);
    const spend = await recordCall(this.database.manager, call);
    for (const period of PERIODS) {
      const { tokens, cost, steps } = spend[period];
      const before = {
        tokens: tokens - call.inputTokens - call.outputTokens,
        cost: cost - call.cost,
        steps: steps - 1,
      };
      const measure = exhaustedMeasure(spend[period], limits[period], WARNING_SHARE);
      if (measure && !exhaustedMeasure(before, limits[period], WARNING_SHARE))
        this.log.warn({ period, measure }, 'A budget is nearly spent');
    }
  }
}

function holdOn(spend: Record<Period, Spend>, limits: Limits): string | null {
  const period = PERIODS.find((one) => exhaustedMeasure(spend[one], limits[one]));
  return period ? `The ${period} budget is spent.` : null;
}
