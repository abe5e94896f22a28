import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, demoScript } from '#simulators';
import { medianOfThree, now, times } from './figures.ts';
import { REQUEST, WAITING, withRig } from './rig.ts';

const SLOTS = 3;
const ROUNDS = 3;
const COMMANDS = 7;
const MS_PER_TICK = 10;

const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);

/** Returns the CPU time so far of the whole machine, and of the replicas' own processes. */
function cpuMs(cluster) {
  const replicas = cluster.all('executor-pool').map(({ child }) =>
    readFileSync(`/proc/${child.pid}/stat`, 'utf8')
      .split(') ')[1]
      .split(' ')
      .slice(11, 13)
      .map((ticks) => ticks * MS_PER_TICK),
  );
  return {
    all: sum(cpus().map(({ times: { user, nice, sys, irq } }) => user + nice + sys + irq)),
    replica: sum(replicas.flat()),
  };
}

/**
 * Measures from the first request until the last slot is freed, with three Tickets for each slot.
 * The CPU time of a step is what a Ticket with commands takes more than one without.
 */
function measure(replicas) {
  return withRig({ copies: { 'executor-pool': replicas } }, async (rig) => {
    const work = async () => {
      const count = ROUNDS * replicas * SLOTS;
      const [began, before] = [now(), cpuMs(rig.cluster)];
      await times(count, () => rig.maintainer.opens(REQUEST));
      await rig.settled();
      const after = cpuMs(rig.cluster);
      return {
        perMinute: (count / (now() - began)) * 60_000,
        all: (after.all - before.all) / count,
        replica: (after.replica - before.replica) / count,
      };
    };
    await work();
    const bare = await work();
    rig.script = async (chat) => {
      await sleep(1000);
      if (chat.asker !== 'executor') return demoScript(chat);
      return chat.steps.length < COMMANDS ? call('bash', { command: 'git status' }) : WAITING;
    };
    const { perMinute, all, replica } = await medianOfThree(work);
    const cpu = {
      bareTicketCpuMs: bare.all,
      bareTicketReplicaCpuMs: bare.replica,
      stepCpuMs: (all - bare.all) / COMMANDS,
      stepReplicaCpuMs: (replica - bare.replica) / COMMANDS,
    };
    return { perMinute, cpu };
  });
}

export async function scaleOut() {
  const [one, four] = [await measure(1), await measure(4)];
  return {
    ticketsPerMinute1: one.perMinute,
    ticketsPerMinute4: four.perMinute,
    scaleOut4: four.perMinute / one.perMinute,
    ...four.cpu,
  };
}
