// Times the drills on real processes with the default lease, sweep and backoff. Exits 1 if a limit is missed.
// An argument says how many times to do each drill but the burst.
import { Cluster } from '../chaos/cluster/cluster.ts';
import { addReplica, burst, killMidEdit, restore, stopMidEdit } from '../recovery/drills.ts';
import { startStage } from '../recovery/stage.ts';
import { show } from './show.ts';

const RUNS = Number(process.argv[2] ?? 3);
const EVENTS = 5000;

const cluster = new Cluster();
try {
  const stage = await startStage(cluster);
  const repeat = async (drill) => {
    const results = [];
    for (let run = 0; run < RUNS; run += 1) results.push(await drill(stage));
    return (field) => results.map((result) => result[field]);
  };
  show(
    'From SIGKILL to working on another replica',
    (await repeat(killMidEdit))('seconds'),
    5,
    's',
  );
  show('From the exit after SIGTERM to the same', (await repeat(stopMidEdit))('seconds'), 5, 's');
  show(
    'From a new replica being ready to a waiting Ticket working',
    (await repeat(addReplica))('seconds'),
    2,
    's',
  );
  show(
    'From the start of pg_restore to a Ticket working',
    (await repeat(restore))('seconds'),
    Infinity,
    's',
  );

  const flood = await burst(stage, { events: EVENTS, atOnce: 100 });
  show('Events of a burst of 5,000 left unanswered', [EVENTS - flood.answered], 1, 'events');
  show('Those that did not become a Trigger', [EVENTS - flood.triggers], 1, 'events');
  show('The slowest answer', [flood.slowestSeconds], 10, 's');
  show('From a follow-up in its middle to the model', [flood.followUpSeconds], Infinity, 's');
  show(
    `Of the ${flood.ahead} events in front of that, it overtook`,
    [flood.overtaken],
    Infinity,
    'events',
  );
  show('Until all of it is settled', [flood.settledSeconds], Infinity, 's');
} finally {
  await cluster.stop();
}
process.exit();
