import { expect, it } from 'vitest';
import { call, sampleShop } from '#simulators';
import { forWholeFile } from '../world/lifetime.js';
import { superagent as command } from '../world/processes.js';
import { ASK, COMMIT, inOrder, OPEN, PUSH, report, ticketOf } from '../world/scripts.js';
import { REQUEST, startWorld, TOKEN } from '../world/world.js';
import { spanning } from './scene.js';

let world, repos;
forWholeFile(async () => {
  const names = ['demo/api', 'demo/vault', 'demo/safe', 'demo/theirs'];
  world = await startWorld({ services: [], repositories: ['demo/shop', ...names] });
  const { superagent, maintainer, reviewer } = world.users;
  const add = (name, writers, isPrivate) =>
    Object.assign(
      world.github.addRepository(name, {
        writers: [superagent, ...writers],
        files: sampleShop(),
      }),
      { private: isPrivate },
    );
  repos = {
    api: add('demo/api', [maintainer], false),
    vault: add('demo/vault', [maintainer, reviewer], true),
    safe: add('demo/safe', [maintainer], true),
    theirs: add('demo/theirs', [reviewer], false),
    unlisted: add('demo/unlisted', [maintainer], false),
  };
  for (const name of ['engine', 'outbox', 'executor-pool', 'ingest']) await world.start(name);
});

const repositoryOf = ({ instructions }) => /^SUPERAGENT_REPOSITORY=(.+)$/m.exec(instructions)[1];
const lastChatIn = (repository) =>
  world.chats('executor').findLast((chat) => repositoryOf(chat) === repository);
const lastResultIn = (repository) => lastChatIn(repository).steps.at(-1).result;
const reads = (repository, path) => call('linked_read', { repository, path });

/** Gives each repository's Executor its own replies. */
function plays(replies) {
  const scripts = new Map(Object.entries(replies).map(([name, own]) => [name, inOrder(...own)]));
  world.scripts.executor = (chat) => scripts.get(repositoryOf(chat))?.(chat) ?? ASK;
}

it('takes from an issue only the parts that its sender may direct, and reveals nothing of the rest', async () => {
  const refused = ['demo/theirs', 'demo/vault', 'demo/unlisted', 'demo/nothing', 'gitea:demo/api'];
  world.scripts.router = spanning('Demo/API', ...refused);
  const rewrite = call('pull_request', {
    body: '## What changed\nMore.\n## How it was checked\nBy eye.',
  });
  plays({
    'demo/shop': [COMMIT, PUSH, OPEN, report('ready')],
    'demo/api': [COMMIT, PUSH, OPEN, report('ready'), rewrite, report('ready')],
  });
  const issue = await world.maintainer.opens(REQUEST);
  await world.settled();
  const [acknowledgement, ...results] = world.agentComments(issue);
  expect(acknowledgement.split('\n\n')).toEqual([
    expect.stringMatching(/^I will work on this:\n- `demo\/shop`: .+\n- `demo\/api`: Follow$/),
    `I have not taken on the part in \`${refused.join('`, `')}\`, because you cannot ask for work there from here.`,
  ]);
  expect(results).toHaveLength(2);
  const shop = await world.ticket(1);
  expect(shop).toMatchObject({
    linkedIds: [2],
    linked: [{ repository: 'demo/api', stage: 'review' }],
  });
  const env = { SUPERAGENT_URL: world.urlOf('engine'), SUPERAGENT_ADMIN_TOKEN: TOKEN };
  expect((await command(['tickets', '1'], env).exited).stdout).toMatch(
    /Linked +Ticket 2 in demo\/api \(Awaiting review\) http/,
  );
  expect(world.issue(2).body).toContain(shop.linked[0].pullRequests[0].url);

  await world.person('maintainer', 'demo/api').comments(1, 'Say more.');
  await world.settled();
  expect(world.issue(1, repos.api).body).toMatch(/demo\/shop\/pull\/2[^]*What changed\nMore\./);

  await world.configure('policy', {
    repositories: [{ name: 'demo/api', github: { allowlist: ['reviewer'] } }],
  });
  await world.request('POST', '/tickets/2/stop', {});
  expect(await world.request('POST', '/tickets/2/resume', { text: 'Again.' })).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining('maintainer is not on the allowlist of demo/api') },
  });
});

it('keeps a private repository from a public one, and from people who have no rights there', async () => {
  world.scripts.router = spanning('demo/safe', 'demo/shop');
  const naming = call('pull_request', { ...OPEN.calls[0].input, title: 'Follow Demo/Safe.' });
  plays({
    'demo/vault': [COMMIT, PUSH, OPEN, reads('demo/safe', 'src'), report('ready')],
    'demo/shop': [reads('demo/safe', '.'), COMMIT, PUSH, naming, OPEN, report('ready')],
  });
  const [requester, colleague] = ['maintainer', 'reviewer'].map((login) =>
    world.person(login, 'demo/vault'),
  );
  const issue = await requester.opens(REQUEST);
  await world.settled();
  expect(lastResultIn('demo/vault')).toContain('paginate.js');
  const { steps, instructions } = lastChatIn('demo/shop');
  expect(steps[0].result).toContain('You can read only these: there are none.');
  expect(steps[3].result).toContain('That names a private repository');
  expect(instructions).not.toContain('demo/safe');
  const open = await world.ticket(ticketOf({ instructions }));
  const [{ number, url }] = open.pullRequests;
  expect(world.issue(number).body).not.toMatch(/vault|goes with/);
  expect(world.issue(2, repos.vault).body).toContain(url);

  plays({ 'demo/vault': [reads('demo/safe', 'src'), report('ready')] });
  await colleague.comments(2, 'Show me the source of the safe.');
  await world.settled();
  expect(lastResultIn('demo/vault')).toContain('reviewer has written to this Ticket');

  plays({});
  const stop = { action: 'stop', ticketId: open.id, withLinked: true, reason: 'Asked.' };
  world.scripts.router = () => call('route', stop);
  await requester.comments(issue, 'Stop all of this.');
  await world.settled();
  expect(await world.ticket(open.id)).toMatchObject({
    outcome: 'stopped',
    linked: [{ outcome: 'stopped' }, { outcome: 'stopped' }],
  });
});

it('keeps the name of a private repository out of a public one, when it only holds the request', async () => {
  world.scripts.router = (chat) =>
    call('route', { ...spanning('demo/nothing')(chat).calls[0].input, repository: 'demo/shop' });
  const naming = call('pull_request', { ...OPEN.calls[0].input, title: 'Follow demo/vault#3' });
  plays({ 'demo/shop': [COMMIT, PUSH, naming, ASK] });
  await world.person('maintainer', 'demo/vault').opens(REQUEST);
  await world.settled();
  expect(lastChatIn('demo/shop').instructions).toContain('Never name it');
  expect(lastResultIn('demo/shop')).toContain('That names a private repository');
});
