import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Settings } from '#contracts';
import {
  because,
  explained,
  explanationOf,
  isUnreadable,
  mayDiffer,
  retrial,
  type TrialSide,
} from '#domain';
import { haveSameLists, ownAllowlistsFor, Platforms } from '#platforms';
import {
  pastTriggers,
  policyOf,
  readSettings,
  type CurrentSettings,
  type PastTrigger,
} from '#store';
import { newGateContext } from '../intake/gate-context.js';
import { Memberships } from './memberships.js';
import { Tally, type Outcome, type Trial } from './trial-tally.js';

type Versions = [saved: CurrentSettings, draft: CurrentSettings];

/**
 * Tries unsaved settings on stored Triggers. It writes nothing and calls no model. It holds one page
 * of Triggers at a time, and a count for each sender whom it looked up.
 */
@Injectable()
export class PolicyTrials {
  constructor(
    private readonly database: DataSource,
    private readonly platforms: Platforms,
  ) {}

  async run(draft: Partial<Pick<Settings, 'sources' | 'policy'>>, limit: number): Promise<Trial> {
    const db = this.database.manager;
    const saved = await readSettings(db);
    const versions: Versions = [saved, { ...saved, ...draft }];
    const memberships = new Memberships(this.platforms, versions);
    const tally = new Tally();
    for await (const page of pastTriggers(db, limit)) {
      const outcomes = await Promise.all(page.map((past) => judge(past, versions, memberships)));
      for (const [at, { trigger }] of page.entries()) tally.add(trigger, outcomes[at] ?? null);
    }
    const caveat = concernsRouter(versions) ? explanationOf(because('trial.router')) : null;
    return { ...tally.result(), caveat };
  }
}

/** Returns null if the Trigger fares the same under both. */
async function judge(
  past: PastTrigger,
  versions: Versions,
  memberships: Memberships,
): Promise<Outcome | null> {
  const { trigger, thread } = past;
  const [before, after] = [sideOf(past, versions[0]), sideOf(past, versions[1])];
  const sameLists = haveSameLists(trigger.sender, thread, versions);
  if (!mayDiffer(trigger, [before, after], { sameLists })) return null;
  if (isUnreadable(trigger)) return because('trial.erased');
  const found = await memberships.of(trigger.sender, thread);
  if (!Array.isArray(found)) return found;
  const [was, would] = [retrial(trigger, found[0], before), retrial(trigger, found[1], after)];
  return was.strength === would.strength ? null : [was, would];
}

function sideOf(
  { trigger, thread, tickets, asked }: PastTrigger,
  settings: CurrentSettings,
): TrialSide {
  // A schedule's run was skipped for the sake of an earlier one, which no setting changes.
  const wasSkipped =
    thread.kind === 'schedule' && trigger.disposition === 'rejected' && trigger.admission === null;
  const skip = wasSkipped ? explained(trigger) : null;
  return {
    policy: policyOf(settings),
    context: { ...newGateContext(settings, thread), tickets, asked, skip },
    ownAllowlists: ownAllowlistsFor(settings, thread).map(({ name }) => name),
  };
}

function concernsRouter([{ policy: saved }, { policy: draft }]: Versions): boolean {
  const modes = [saved.mode, draft.mode];
  return (
    !isDeepStrictEqual(saved.rules, draft.rules) ||
    (modes.includes('auto') && modes.includes('observe'))
  );
}
