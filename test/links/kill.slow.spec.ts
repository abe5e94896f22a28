import { afterAll, expect, it } from 'vitest';
import { call } from '#simulators';
import { Cluster } from '../chaos/cluster/cluster.ts';
import { startGitHub } from '../chaos/github/platform.ts';
import { startGitLab } from '../chaos/gitlab/platform.ts';
import { startSlack } from '../chaos/slack/platform.ts';
import { eventually } from '../recovery/stage.ts';
import { bash, OPEN, pause, PUSH, report, ticketOf } from '../world/scripts.js';
import { ACKNOWLEDGEMENT } from '../world/world.js';
import { spanning } from './scene.js';

const WEB = 'gitlab:demo/web/shop';
const cluster = new Cluster();
afterAll(() => cluster.stop());

it('makes one chat message into two linked pull requests on two forges, under one acknowledgement, through a kill', async () => {
  const midway = pause();
  const commit = bash('echo "$SUPERAGENT_REPOSITORY" > PART && git add . && git commit -qm Part');
  const steps = {
    1: [commit, PUSH, OPEN, report('ready')],
    2: [commit, PUSH, call('linked_read', { repository: 'demo/shop' }), OPEN, report('ready')],
  };
  let read;
  await cluster.start({
    copies: { engine: 1, outbox: 1, 'executor-pool': 1, ingest: 1 },
    platforms: [startGitHub, startGitLab, startSlack],
    settings: { execution: { foregroundSeconds: 60 } },
    env: { SUPERAGENT_LEASE_MS: '5000' },
    script: (chat) => {
      if (chat.asker === 'router') return spanning(WEB)(chat);
      const id = ticketOf(chat);
      const { length } = chat.steps;
      if (id === 2 && length === 3) read = chat.steps.at(-1).result;
      // The second has pushed, and its next step is lost with the processes.
      const next = steps[id][length];
      return id === 2 && length === 2 ? midway.before(next)(chat) : next;
    },
  });
  const [github, gitlab, slack] = cluster.platforms.map(({ scene }) => scene);
  const request = await slack.maintainer.says(
    slack.chats[0],
    '@Superagent fix the shop and the web',
  );
  const inReview = (count) =>
    eventually('The review', async () => {
      const tickets = await cluster.sql(`SELECT FROM tickets WHERE stage = 'review'`);
      return tickets.length === count;
    });
  await inReview(1);
  await midway.reached();
  await Promise.all(cluster.services.map((service) => service.end('SIGKILL')));
  midway.release();
  await inReview(2);
  await eventually('The links', async () => (await cluster.unfinished()).length === 0);

  const urls = await cluster.sql(
    `SELECT url FROM threads JOIN subscriptions ON thread_id = id WHERE tie = 'opened' ORDER BY ticket_id`,
  );
  const [first, second] = urls.map(({ url }) => url);
  const bodiesIn = ({ repo }) => repo.issues.filter(({ pull }) => pull).map(({ body }) => body);
  expect(bodiesIn(github)).toEqual([expect.stringContaining(`It goes with:\n- ${second}\n`)]);
  expect(bodiesIn(gitlab)).toEqual([expect.stringContaining(`It goes with:\n- ${first}\n`)]);
  expect(slack.saidAbout(request)).toEqual([
    ACKNOWLEDGEMENT,
    expect.stringMatching(/^`demo\/shop`\s+Ready for review/),
    expect.stringMatching(/^`gitlab:demo\/web\/shop`\s+Ready for review/),
  ]);
  expect(read).toContain('+++ b/PART\n@@ -0,0 +1 @@\n+demo/shop');
  expect(await cluster.sql(`SELECT ticket_id FROM assignments WHERE cause = 'recovery'`)).toEqual([
    { ticket_id: 2 },
  ]);
}, 180_000);
