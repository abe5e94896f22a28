import type { z } from 'zod';
import type { trialView } from '#contracts';
import { explanationOf, type Admission, type Explained, type Trigger } from '#domain';

export type Trial = z.input<typeof trialView>;

/** Says how a Trigger fares under the saved settings and the draft, or why that is not known. */
export type Outcome = [Admission, Admission] | Explained;

/** Counts outcomes. It is given the newest Trigger first. */
export class Tally {
  private tried = 0;
  private since: Date | null = null;
  private readonly changes = new Map<string, Trial['changes'][number]>();
  private readonly unjudged = new Map<unknown, Trial['unjudged'][number]>();

  add({ id, url, sender, receivedAt }: Trigger, outcome: Outcome | null): void {
    this.tried += 1;
    this.since = receivedAt;
    if (!outcome) return;
    if (!Array.isArray(outcome)) {
      count(this.unjudged, outcome.reasonCodes[0]?.code, () => ({
        triggers: 0,
        explanation: explanationOf(outcome),
      }));
      return;
    }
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
    const changes = [...this.changes.values()].sort(
      (one, other) =>
        other.triggers - one.triggers || one.sender.name.localeCompare(other.sender.name),
    );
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
