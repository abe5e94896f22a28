import { expect, it } from 'vitest';
import { spanning } from '../links/scene.js';
import { ASK } from '../world/scripts.js';
import { startWorld } from '../world/world.js';
import { button, defectsOf, link, row, shows, useBrowser } from './browser.js';

const open = useBrowser();

it("leads from the Overview to a refused request, takes it up, and saves a repository's allowlist", async () => {
  const world = await startWorld({ settings: { execution: { perPerson: { openTickets: 1 } } } });
  await world.works(ASK);
  await world.works(ASK);
  const page = await open(world);
  await shows(page.getByRole('main')).toContain('maintainer is at the limit');
  await page.locator('a[href="/execution/requesters"]').click();
  await shows(row(page, 'At the limit')).toContain('1 of 1 open');
  expect(await defectsOf(page)).toEqual([]);

  await link(page, '1 refused').click();
  await world.configure('execution', { perPerson: { openTickets: 2 } });
  await button(row(page, 'maintainer has 1 open'), 'Evaluate again').click();
  await expect.poll(world.tickets).toHaveLength(2);

  await page.goto('/settings/evaluation');
  await button(page, 'Add: Repositories with their own allowlist').click();
  const own = page.getByRole('group', { name: 'Repositories with their own allowlist 1' });
  await own.getByLabel('Repository', { exact: true }).fill('shop');
  await own.getByLabel('Allowlist', { exact: true }).first().fill('Ada');
  await page.keyboard.press('Enter');
  await button(page, 'Save').click();
  await shows(own).toContain('Write a repository as owner/name');
  await own.getByLabel('Repository', { exact: true }).fill('demo/shop');
  await button(page, 'Save').click();
  await expect
    .poll(async () => (await world.get('/settings/policy')).value.repositories)
    .toMatchObject([{ name: 'demo/shop', github: { allowlist: ['ada'], allowWriters: false } }]);
}, 120_000);

it('leads from a Ticket to its linked one, and from a lesson to its pull request', async () => {
  const world = await startWorld({ repositories: ['demo/shop', 'demo/api'] });
  const { superagent, maintainer } = world.users;
  world.github.addRepository('demo/api', { writers: [superagent, maintainer], files: { a: '' } });
  world.scripts.router = spanning('demo/api');
  await world.maintainer.opens('@superagent remember that <b>money</b> is in cents.');
  await world.works(ASK, ASK);
  const page = await open(world);
  await page.goto('/execution/1');
  const details = page.getByRole('complementary', { name: 'Details' });
  await shows(details).toMatch(/Linked Tickets[^]*demo\/api[^]*Awaiting answer/);
  await link(details, 'Ticket 2').click();
  await shows(page.getByRole('heading', { level: 1 })).toBe('Follow');

  await page.goto('/execution/lessons');
  const lesson = row(page, '<b>money</b> is in cents.');
  expect(await link(lesson, 'Pull request').getAttribute('href')).toContain('demo/shop/pull/');
  expect(await defectsOf(page)).toEqual([]);
}, 120_000);
