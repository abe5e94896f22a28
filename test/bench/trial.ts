import { readFileSync, writeFileSync } from 'node:fs';
import { now } from './figures.ts';
import { withRig } from './rig.ts';

const TRIGGERS = 100_000;
const SENDERS = 250;

/** Copies a rejected request. Each copy has 2 kB of text, and there is a Thread for every ten. */
async function fill({ sql }) {
  const copy = (table, step, changes) =>
    sql(`INSERT INTO ${table} SELECT made.* FROM (SELECT one FROM ${table} one LIMIT 1) sample,
         generate_series(${step}, ${TRIGGERS}, ${step}) n,
         LATERAL jsonb_populate_record(sample.one, jsonb_build_object(${changes})) made`);
  const thread = `'github:1:old' || (n + 9) / 10`;
  await copy('threads', 10, `'id', ${thread}, 'number', 1000 + n`);
  await copy(
    'triggers',
    1,
    `'id', 'github:old:' || n, 'thread_id', ${thread}, 'text', repeat('It is broken. ', 150), 'received_at', now() - n * interval '30 s',
     'sender', jsonb_build_object('id', 'github:old' || n % ${SENDERS}, 'name', 'visitor' || n % ${SENDERS}, 'kind', 'human')`,
  );
  await sql('VACUUM ANALYZE');
}

/** Measures a trial in which every Trigger changes, and how far it raises the engine's memory. */
export function trial() {
  return withRig({}, async (rig) => {
    const { cluster } = rig;
    await cluster.platforms[0].scene.people.outsider.opens('@superagent page 2 is empty.');
    await rig.settled();
    await fill(cluster);
    const [{ url, child }] = cluster.all('engine');
    const peakMb = () =>
      Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1024;
    const policy = { github: { cells: { issues: { unlistedAddressed: 'explicit' } } } };
    const measure = async (limit) => {
      const started = now();
      const response = await fetch(`${url}/api/v1/settings/trial`, {
        method: 'POST',
        headers: { authorization: `Bearer ${cluster.token}` },
        body: JSON.stringify({ policy, limit }),
      });
      const found = await response.json();
      if (found.admitted !== limit)
        throw new Error(`It gave ${JSON.stringify(found).slice(0, 500)}`);
      return { seconds: (now() - started) / 1000, mb: peakMb() };
    };

    // This sets the peak back to what is resident now.
    writeFileSync(`/proc/${child.pid}/clear_refs`, '5');
    const resting = peakMb();
    const [tenth, all] = [await measure(TRIGGERS / 10), await measure(TRIGGERS)];
    return {
      trialSeconds: all.seconds,
      trialMbAtATenth: tenth.mb - resting,
      trialMb: all.mb - resting,
    };
  });
}
