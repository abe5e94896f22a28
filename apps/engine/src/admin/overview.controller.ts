import { Controller, Get } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { reached, WARNING_SHARE } from '#domain';
import { liveHosts, modelOutages, PERIODS, periodSpend, readSettings } from '#store';

interface Problem {
  kind: 'model' | 'budget' | 'sandbox';
  severity: 'problem' | 'warning';
  message: string;
}

interface Overview {
  problems: Problem[];
  slots: { capacity: number; held: number };
}

/** Problems are worked out from what is stored, so each shows once and goes when its cause does. */
@Controller('api/v1/overview')
export class OverviewController {
  constructor(private readonly database: DataSource) {}

  @Get()
  async show(): Promise<Overview> {
    const db = this.database.manager;
    const { budgets, maxSlots } = (await readSettings(db)).execution;
    const [hosts, spend, outages] = await Promise.all([
      liveHosts(db),
      periodSpend(db),
      modelOutages(db),
    ]);
    const problems = outages.map(({ model, error }): Problem => ({
      kind: 'model',
      severity: 'problem',
      message: `${model} is unavailable. Work waits, and goes on when it is back: ${error}`,
    }));

    for (const period of PERIODS) {
      const [spent, nearly] = [1, WARNING_SHARE].map((share) =>
        reached(spend[period], budgets[period], share),
      );
      if (spent) {
        const message = `The ${period} budget of ${spent} is spent. Model calls wait until it renews or is raised.`;
        problems.push({ kind: 'budget', severity: 'problem', message });
      } else if (nearly) {
        problems.push({
          kind: 'budget',
          severity: 'warning',
          message: `${WARNING_SHARE * 100}% of the ${period} budget of ${nearly} is spent.`,
        });
      }
    }

    const open = hosts.filter(({ sandbox }) => sandbox === 'none').map(({ name }) => name);
    if (open.length > 0) {
      const message = `There is no sandbox on ${open.join(', ')}: the model's commands run as the operator's user, and can read its secrets.`;
      problems.push({ kind: 'sandbox', severity: 'warning', message });
    }

    const total = (field: 'slots' | 'held'): number =>
      hosts.reduce((sum, host) => sum + host[field], 0);
    return {
      problems,
      slots: { capacity: Math.min(total('slots'), maxSlots ?? Infinity), held: total('held') },
    };
  }
}
