import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { z } from 'zod';
import type { Settings, trialView } from '#contracts';
import {
  because,
  explained,
  explanationOf,
  isUnreadable,
  mayDiffer,
  retrial,
  type Admission,
  type Explained,
  type Trigger,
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

type Trial = z.input<typeof trialView>;
type Versions = [saved: CurrentSettings, draft: CurrentSettings];

/** Says how a Trigger fares under the saved settings and the draft, or why that is not known. */
type Outcome = [Admission, Admission] | Explained;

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

/** Counts outcomes. It is given the newest Trigger first. */
class Tally {
  private tried = 0;
  private since: Date | null = null;
  private readonly changes = new Map<string, Trial['changes'][number]>();
  private readonly unjudged = new Map<unknown, Trial['unjudged'][number]>();

  add({ id, url, sender, receivedAt }: Trigger, outcome: Outcome | null): void {
    this.tried += 1;
    this.since = receivedAt;
    if (!outcome) return;
    if (!Array.isArray(outcome))
      return count(this.unjudged, outcome.reasonCodes[0]?.code, () => ({
        triggers: 0,
        explanation: explanationOf(outcome),
      }));
    const [{ strength: from }, { strength: to, why }] = outcome;
    count(this.changes, `${sender.id} ${from} ${to}`, () => ({
      sender: { id: sender.id, name: sender.name },
      from,
      to,
      triggers: 0,
      newest: { id, url, explanation: explanationOf(why) },
    }));
  }

  result(): Omit<Trial, 'caveat'> {
    const changes = [...this.changes.values()].sort((one, other) => other.triggers - one.triggers);
    const total = (some: typeof changes): number =>
      some.reduce((sum, one) => sum + one.triggers, 0);
    return {
      tried: this.tried,
      since: this.since,
      admitted: total(changes.filter(({ from }) => from === 'reject')),
      refused: total(changes.filter(({ to }) => to === 'reject')),
      regraded: total(changes.filter(({ from, to }) => from !== 'reject' && to !== 'reject')),
      changes,
      unjudged: [...this.unjudged.values()],
    };
  }
}

function count<Key, Row extends { triggers: number }>(
  rows: Map<Key, Row>,
  key: Key,
  first: () => Row,
): void {
  const row = rows.get(key) ?? first();
  row.triggers += 1;
  rows.set(key, row);
}
