import { expect, it, onTestFinished } from 'vitest';
import { JOB_VERSION } from '#contracts';
import { Queues } from '#queues';
import { createLogger } from '#service';
import { report } from '../world/scripts.js';
import { REQUEST, startWorld, SWEEPING } from '../world/world.js';

it('goes on for every other Ticket while one fails in the sweep, and shows that one', async () => {
  const world = await startWorld({ env: SWEEPING });
  world.scripts.executor = () => report('blocked');
  for (let count = 0; count < 2; count += 1) {
    await world.maintainer.opens(REQUEST);
    await world.settled();
  }
  await world.sql(
    `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''Damaged.''; END'`,
  );
  const states = {
    due: `wake_at = now() - interval '1 hour' + id * interval '1 second'`,
    waiting: `slot = 'awaited', slot_priority = 'ordinary', slot_since = now() - interval '1 hour'`,
    stranded: `slot = 'held', lease = gen_random_uuid()`,
  };
  const left = () =>
    world.sql(`SELECT id FROM tickets WHERE wake_at IS NOT NULL OR slot <> 'none'`);
  for (const state of Object.values(states)) {
    await world.sql(
      `DROP TRIGGER IF EXISTS damage ON tickets;
       UPDATE tickets SET wake_at = NULL, slot = 'none';
       UPDATE tickets SET ${state};
       CREATE TRIGGER damage BEFORE UPDATE ON tickets FOR EACH ROW WHEN (OLD.id = 1) EXECUTE FUNCTION refuse()`,
    );
    await expect.poll(left).toEqual([{ id: 1 }]);
    await expect
      .poll(async () => (await world.get('/overview')).problems.map(({ message }) => message))
      .toContainEqual(expect.stringMatching(/^Ticket 1 .*Damaged/));
  }

  await world.sql('DROP TRIGGER damage ON tickets');
  await world.settled();
  await expect.poll(async () => (await world.get('/overview')).problems).toEqual([]);
});

it('drains the jobs of the release before, and leaves those of the next', async () => {
  const world = await startWorld({ services: ['engine', 'outbox'] });
  const queues = await Queues.open(world.redisUrl, createLogger('test', 'silent'));
  onTestFinished(() => queues.close());
  const jobs = {
    triggers: { eventId: '1' },
    reply: { effectId: '1', generation: 1 },
    commands: { name: 'ticket.due', key: 'k', actor: 'test', body: { ticketId: 1 }, replyTo: null },
  };
  for (const [name, data] of Object.entries(jobs)) {
    const queue = queues.named(name);
    await queue.add('newer', { ...data, version: JOB_VERSION + 1 });
    await queue.add('older', { ...data, version: JOB_VERSION - 1 });
    await queue.add('reshaped', { version: JOB_VERSION - 1 });
    const namesOf = async (state) => (await queue.getJobs(state)).map((job) => job?.name).sort();
    await expect.poll(() => namesOf('completed')).toEqual(['older', 'reshaped']);
    await expect.poll(() => namesOf('delayed')).toEqual(['newer']);
  }
});

it("leaves the first release's workers their Effects, but keeps events and commands from its engine", async () => {
  const { redisUrl } = await startWorld({ services: [] });
  const queues = await Queues.open(redisUrl, createLogger('test', 'silent'));
  onTestFinished(() => queues.close());
  queues.addEvent({ id: '1', urgent: true });
  queues.addEffect({ id: '1', kind: 'reply', replica: null, generation: 1, turn: 0, dueInMs: 0 });
  queues.addCommand({ name: 'eval.decide', key: 'k', actor: 'test', body: {}, replyTo: null });
  // That release does only the jobs of version 1.
  const wouldDo = async (name) =>
    (await queues.named(name).getJobs()).map(({ data }) => data.version === 1);
  await expect
    .poll(() => Promise.all(['triggers', 'reply', 'commands'].map(wouldDo)))
    .toEqual([[false], [true], [false]]);
});
