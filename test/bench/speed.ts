import { readFileSync } from 'node:fs';
import { call } from '#simulators';
import { medianOfThree, percentile, times } from './figures.ts';
import { startFloor } from './floor.ts';
import { REQUEST, withRig } from './rig.ts';
import { unaddressedComments } from './webhooks.ts';

const ACKNOWLEDGED = 'superagent POST /repos/{owner}/{repo}/issues/{issue_number}/comments';
const EVENTS = 6000;

export function intake() {
  return withRig({}, async (rig) => {
    const webhooks = await unaddressedComments(rig);
    using floor = await startFloor(rig, webhooks);
    await floor.perSecond(EVENTS);
    await webhooks.perSecond(EVENTS);
    const figures = await medianOfThree(async () => {
      const floorPerSecond = await floor.perSecond(EVENTS);
      const intakePerSecond = await webhooks.perSecond(EVENTS);
      return { floorPerSecond, intakePerSecond, intakeVsFloor: intakePerSecond / floorPerSecond };
    });
    const [{ count }] = await rig.cluster.sql(
      `SELECT count(*)::integer FROM triggers WHERE text LIKE 'I tried%' AND disposition = 'rejected'`,
    );
    if (count !== 4 * EVENTS) throw new Error(`${4 * EVENTS} events made ${count} Triggers.`);
    return figures;
  });
}

/** Uses one slot, so that a second Ticket has to wait for the first. */
export function latency() {
  return withRig({ settings: { execution: { slotsPerReplica: 1 } } }, async (rig) => {
    const { maintainer } = rig;
    using floor = await startFloor(rig, await unaddressedComments(rig));
    const issue = await maintainer.opens(REQUEST);
    const ack = () => rig.timeUntil(ACKNOWLEDGED, () => maintainer.opens(REQUEST));
    const commentAck = async () => {
      const quiet = await maintainer.opens('Page 2 is empty.');
      await rig.settled();
      return rig.timeUntil(ACKNOWLEDGED, () => maintainer.comments(quiet, REQUEST));
    };
    const goOn = () => maintainer.comments(issue, 'Go on.');
    const followUp = () => rig.timeUntil('executor', goOn);
    const answer = () => rig.timeUntil(ACKNOWLEDGED, goOn);
    await rig.settled();
    await floor.perSecond(EVENTS);
    await times(50, ack);
    await times(10, followUp);

    return await medianOfThree(async () => {
      const floorP50Ms = await floor.p50();
      const acks = await times(100, ack);
      const figures = {
        ackP50: percentile(acks, 0.5),
        ackP99: percentile(acks, 0.99),
        commentAckP50: percentile(await times(15, commentAck), 0.5),
        followUpP50: percentile(await oneCallEach(rig, 25, followUp), 0.5),
        followUpAnswerP50: percentile(await times(15, answer), 0.5),
        handoverP50: percentile(await handovers(rig, 25), 0.5),
      };
      const named = Object.entries(figures).flatMap(([name, ms]) => [
        [`${name}Ms`, ms],
        [`${name}VsFloor`, ms / floorP50Ms],
      ]);
      return { floorP50Ms, ...Object.fromEntries(named) };
    });
  });
}

/** A quick request to the model counts for nothing if its reply is thrown away. */
async function oneCallEach({ events }, count, measure) {
  let calls = 0;
  const note = () => (calls += 1);
  events.on('executor', note);
  const samples = await times(count, measure);
  events.off('executor', note);
  if (calls !== count) throw new Error(`${count} follow-ups made ${calls} model calls.`);
  return samples;
}

/**
 * Queues Tickets behind one slot. The logs say when each freed the slot and when the next started.
 */
async function handovers(rig, count) {
  const { script, cluster } = rig;
  const lined = Promise.withResolvers();
  rig.script = (chat) => (chat.asker === 'executor' ? lined.promise : script(chat));
  await times(count + 1, () => rig.maintainer.opens(REQUEST));
  const queued = `SELECT FROM tickets WHERE slot = 'awaited'`;
  await rig.eventually('The line', async () => (await cluster.sql(queued)).length === count);
  // The engine logs the end of a turn only if it moves the Ticket, as this one does by ending it.
  lined.resolve(call('report', { status: 'ready', summary: 'There is nothing to change.' }));
  await rig.settled();
  rig.script = script;

  const logged = (kind, matches) =>
    readFileSync(cluster.all(kind)[0].log, 'utf8')
      .split('\n')
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line))
      .filter(matches)
      .map(({ time }) => time);
  const freed = logged(
    'engine',
    ({ action, ticketId }) => ticketId && action === 'ticket.turn-ended',
  ).slice(-count - 1);
  const started = logged('executor-pool', ({ msg }) => msg === 'An Executor is starting');
  if (freed.length <= count) throw new Error(`Only ${freed.length} turns' ends were logged.`);
  return started.slice(-count).map((at, index) => at - freed[index]);
}
