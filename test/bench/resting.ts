import { setTimeout as sleep } from 'node:timers/promises';
import { call, demoScript, Person } from '#simulators';
import { readSettings, saveSettings } from '#store';
import { now, times } from './figures.ts';
import { REQUEST, withRig } from './rig.ts';

const REPOSITORIES = 100;
const PULL_REQUESTS = 50;
/** Requests are counted with every interval this many times shorter than its default. */
const SPEED = 30;
const DEFAULTS = { pollSeconds: 30, slowestPollSeconds: 840 };
const FAST = { pollSeconds: 30 / SPEED, slowestPollSeconds: 840 / SPEED };
const SAMPLES = 10;

const TO_REVIEW = [
  call('bash', { command: 'echo fixed >> README.md && git commit -qam Fix' }),
  call('push'),
  call('pull_request', {
    title: 'Fix',
    body: '## What changed\nIt.\n## How it was checked\nBy eye.',
  }),
  call('report', { status: 'ready', summary: 'It is ready.' }),
];

async function configure({ cluster }, changes) {
  const db = cluster.stores.database.manager;
  const { sources, revisions } = await readSettings(db);
  const value = { ...sources, github: { ...sources.github, ...changes } };
  await saveSettings(db, { group: 'sources', value, revision: revisions.sources, author: 'test' });
}

/** Each repository gets an issue with a comment, and every other one a Ticket that awaits review. */
async function populate(rig) {
  const { github, cluster } = rig;
  const { users } = cluster.platforms[0].scene;
  const names = Array.from({ length: REPOSITORIES }, (_, index) => `demo/project-${index}`);
  const writers = [users.superagent, users.maintainer];
  for (const name of names) github.addRepository(name, { writers, files: { 'README.md': name } });
  await configure(rig, { repositories: names.map((name) => ({ name })), notifications: true });
  await rig.eventually(
    'Polling',
    async () => (await cluster.sql('SELECT FROM polls')).length > REPOSITORIES,
  );
  rig.script = (chat) =>
    chat.asker === 'executor' ? TO_REVIEW[chat.steps.length] : demoScript(chat);

  const places = await times(REPOSITORIES, async (index) => {
    const { token } = users.maintainer;
    const person = new Person({ url: github.url, token, repository: names[index] });
    const isAsked = index % (REPOSITORIES / PULL_REQUESTS) === 0;
    if (isAsked) await person.opens(REQUEST);
    const number = await person.opens('Not for the agent.');
    return { person, number, comment: await person.comments(number, 'A remark.') };
  });
  await rig.settled();
  const waiting = await cluster.sql(`SELECT FROM tickets WHERE stage = 'review'`);
  if (waiting.length !== PULL_REQUESTS) throw new Error(`${waiting.length} Tickets await review.`);
  return places;
}

/** Counts over four of the slowest intervals, with one hourly check of each repository's access. */
async function requestsPerHour(rig, intervalSeconds) {
  const { github, cluster } = rig;
  const resting = `SELECT FROM polls WHERE interval_seconds = ${intervalSeconds} AND cursors ? 'part items' AND NOT unsettled`;
  const isResting = async () => {
    await rig.settled();
    await cluster.sql(`UPDATE tickets SET updated_at = now() - interval '1 day'`);
    return (await cluster.sql(resting)).length === REPOSITORIES;
  };
  await rig.eventually('Rest', isResting, 500);
  const [before, seconds] = [github.requests, 4 * FAST.slowestPollSeconds];
  await cluster.sql('UPDATE repository_access SET due_at = now()');
  await sleep(seconds * 1000);
  return ((github.requests - before) / (seconds * SPEED)) * 3600;
}

/** Acts in ten repositories, at even steps over `seconds`, and returns the longest wait in seconds. */
async function longestWait(rig, places, { seconds, act, isHeard }) {
  const waits = places.slice(-SAMPLES).map(async (place, index) => {
    await sleep((index / SAMPLES) * seconds * 1000);
    const began = now();
    const id = await act(place);
    await rig.eventually('It', async () => (await rig.cluster.sql(isHeard, id)).length > 0, 100);
    return (now() - began) / 1000;
  });
  return Math.max(...(await Promise.all(waits)));
}

export function resting() {
  return withRig({}, async (rig) => {
    const { github, cluster } = rig;
    const places = await populate(rig);
    // Ingest looks for due polls three times in a lease, and must keep up with the short intervals.
    cluster.env = { ...cluster.env, SUPERAGENT_LEASE_MS: '300' };
    await cluster.all('ingest')[0].end('SIGTERM');
    await configure(rig, FAST);
    const restingRequestsPerHour = await requestsPerHour(rig, FAST.slowestPollSeconds);

    // An edit is the slowest to be found, since no fingerprint shows it.
    github.webhooks.held = [];
    const lostWebhookSeconds = await longestWait(rig, places, {
      seconds: FAST.slowestPollSeconds,
      act: ({ person, comment }) => person.editsComment(comment, 'Edited.').then(() => comment),
      isHeard: `SELECT FROM triggers WHERE id = 'github:comment:' || $1 AND edited_text IS NOT NULL`,
    });

    await cluster.sql('UPDATE polls SET webhook_at = NULL');
    const polledRequestsPerHour = await requestsPerHour(rig, 10 * FAST.pollSeconds);
    await configure(rig, DEFAULTS);
    const polledMentionSeconds = await longestWait(rig, places, {
      seconds: DEFAULTS.pollSeconds,
      act: ({ person, number }) => person.comments(number, REQUEST),
      isHeard: `SELECT FROM messages m JOIN triggers t USING (thread_id)
                WHERE t.id = 'github:comment:' || $1 AND m.sent_at IS NOT NULL`,
    });
    return {
      restingRequestsPerHour,
      lostWebhookMinutes: (lostWebhookSeconds * SPEED) / 60,
      polledRequestsPerHour,
      polledMentionSeconds,
    };
  });
}
