import { beforeEach, expect, it } from 'vitest';
import { forWholeFile } from '../world/lifetime.js';
import { startWorld } from '../world/world.js';
import {
  button,
  defectsOf,
  link,
  loseNextReply,
  PHONE,
  row,
  save,
  saveBar,
  shows,
  useBrowser,
  visit,
} from './browser.js';

const open = useBrowser();

let world;
forWholeFile(async () => (world = await startWorld({ services: ['engine'] })));
beforeEach(async () => {
  await world.sql(`DELETE FROM settings WHERE name IN ('policy', 'execution')`);
  await world.sql(`DELETE FROM prompts`);
});

const stored = async (group) => (await world.get(`/settings/${group}`)).value;
const group = (within, name) => within.getByRole('group', { name, exact: true });
const field = (within, name) => within.getByLabel(name, { exact: true }).first();
const errorOf = (input) =>
  expect.poll(() =>
    input.evaluate(
      (it) => it.ownerDocument.getElementById(it.getAttribute('aria-describedby'))?.innerText ?? '',
    ),
  );

async function retype(input, text) {
  await input.selectText();
  await input.pressSequentially(text);
}

async function tokenFor(name, role) {
  return (await world.request('POST', '/tokens', { name, role })).body.token;
}

it('saves a number as it was typed, and refuses an unclear one under its label with the text kept', async () => {
  const page = await open(world, { path: '/settings/execution' });
  const [tokens, cost, steps] = ['Tokens', 'Cost', 'Steps'].map((name) =>
    field(group(page, 'For a day'), name),
  );
  await retype(tokens, '500,000');
  await retype(cost, '2.5');
  await cost.press('Backspace');
  expect(await cost.inputValue()).toBe('2.');
  await retype(cost, '.5');
  for (const [typed, error] of [
    ['-5', 'Write a number above 0'],
    ['-', 'Write a number, such as 1500 or 1.5'],
    ['2,5', 'Write a number, such as 1500 or 1.5'],
  ]) {
    await retype(steps, typed);
    await button(page, 'Save').click();
    await shows(saveBar(page)).toContain('Budgets › For a day › Steps');
    await errorOf(steps).toBe(error);
    expect(await steps.inputValue()).toBe(typed);
  }
  await page.reload();
  expect(await steps.inputValue()).toBe('2,5');
  await steps.clear();
  await save(page);
  expect((await stored('execution')).budgets.daily).toEqual({
    tokens: 500_000,
    cost: 0.5,
    steps: null,
  });
});

it('saves the items of a list as they were typed, with the commas that belong to them', async () => {
  await world.configure('execution', {
    repositories: [{ name: 'demo/shop' }],
    modelRetrySeconds: [],
  });
  const page = await open(world, { path: '/settings/execution' });
  for (const [setting, typed] of [
    ['repositories.0.testFiles', '*.{spec,test}.ts, Check, check'],
    ['modelRetrySeconds', '5, 1,500'],
  ]) {
    await page
      .locator(`[id="execution.${setting}"]`)
      .getByRole('combobox')
      .pressSequentially(typed);
    await page.keyboard.press('Enter');
  }
  await save(page);
  expect(await stored('execution')).toMatchObject({
    repositories: [{ testFiles: ['*.{spec,test}.ts', 'Check', 'check'] }],
    modelRetrySeconds: [5, 1500],
  });
});

it('takes a date as it was typed, and refuses one that could be two days', async () => {
  const page = await open(world, { path: '/execution/usage' });
  const since = page.getByLabel('Since');
  await expect.poll(() => since.inputValue()).not.toBe('');
  await retype(since, '2026-03-19');
  await expect.poll(() => new URL(page.url()).search).toBe('?since=2026-03-19');
  await retype(since, '01/02/2026');
  await since.blur();
  await errorOf(since).toContain('Write the year first');
  expect(await since.inputValue()).toBe('01/02/2026');
  expect(new URL(page.url()).search).toBe('?since=2026-03-19');
});

it("merges two people's saves, brings back nobody who was removed, and asks where both changed one thing", async () => {
  await world.configure('policy', { github: { allowlist: ['ada', 'bob'] } });
  const page = await open(world, { path: '/settings/evaluation' });
  await field(group(page, 'GitHub'), 'Allowlist').fill('cy');
  await page.keyboard.press('Enter');
  await field(group(page, 'Rules 2'), 'Description').fill('Colours only.');
  await field(page, 'Mode').selectOption('off');

  const { rules } = await stored('policy');
  await world.configure('policy', {
    github: { allowlist: ['bob'] },
    rules: [rules[1]],
    mode: 'auto',
  });
  await shows(saveBar(page)).toMatch(/Somebody else saved first[^]*Allowlist\s+Removed ada/);
  expect(await button(page, 'Merge and save').isDisabled()).toBe(true);
  expect(await defectsOf(page)).toEqual([]);
  await button(group(saveBar(page), 'Mode'), 'Theirs Auto').click();
  await save(page, 'Merge and save');
  expect(await stored('policy')).toMatchObject({
    mode: 'auto',
    github: { allowlist: ['bob', 'cy'] },
    rules: [{ id: 'visual', description: 'Colours only.' }],
  });
});

it('merges a prompt line by line, refuses a blank one, and shows how its default has changed', async () => {
  const put = (revision, text) => world.request('PUT', '/prompts/scope', { revision, text });
  await put(0, 'One.\nTwo.');
  const page = await open(world, { path: '/settings/prompts' });
  const box = page.getByRole('textbox', { name: 'Scope' });
  await box.fill(' ');
  await button(page, 'Save').click();
  await errorOf(box).toBe('Write the prompt, or go back to the default');

  await box.fill('One.\nTwo.\n只改文档。');
  await put(1, 'First.\nTwo.\nThree.');
  await button(saveBar(page), 'Both').click();
  await save(page, 'Merge and save');
  expect((await world.get('/prompts/scope')).text).toBe('First.\nTwo.\nThree.\n只改文档。');

  await world.sql(`UPDATE prompts SET shipped = 'An older default.'`);
  await page.reload();
  await shows(page.getByRole('region', { name: 'Scope' })).toMatch(
    /The default has changed[^]*An older default/,
  );
});

it('undoes the first change by restoring the defaults', async () => {
  const defaults = await stored('execution');
  await world.configure('execution', { slotsPerReplica: 7 });
  const page = await open(world, { path: '/settings/execution' });
  await page.getByText('History').click();
  await shows(row(page, 'Revision 1')).toMatch(/Slots per replica\s+3 → 7/);
  await button(row(page, 'The defaults'), 'Restore').click();
  await save(page);
  expect(await world.get('/settings/execution')).toEqual({ revision: 2, value: defaults });
});

it('saves once after a lost reply, and blames nobody else for it', async () => {
  const page = await open(world, { path: '/settings/evaluation' });
  // The engine stores the login in lower case, so the draft differs from the new revision.
  await field(group(page, 'GitHub'), 'Allowlist').fill('Ada');
  await page.keyboard.press('Enter');
  await loseNextReply(page, '/settings');
  await button(page, 'Save').click();
  await shows(saveBar(page)).toContain('nothing will happen twice');
  await save(page);
  expect((await world.get('/settings/policy')).revision).toBe(1);
});

it('points to unsaved edits on another page, and shows them to nobody else', async () => {
  const page = await open(world, { path: '/settings/execution' });
  const slots = field(page, 'Slots per replica');
  await slots.fill('9');
  await link(page, 'Evaluation').click();
  await field(page, 'Mode').selectOption('auto');
  await save(page);
  await shows(page.getByRole('main')).toContain('You have unsaved changes in Execution.');
  await link(page, 'Show them').click();
  expect(await slots.inputValue()).toBe('9');

  await page.goto(`/sign-in?token=${await tokenFor('next', 'admin')}`);
  await page.goto('/settings/execution');
  expect(await slots.inputValue()).toBe('3');
  expect(await saveBar(page).count()).toBe(0);
});

it('keeps an edit that another tab, which has fallen behind, takes for no change', async () => {
  const page = await open(world, { path: '/settings/execution' });
  const behind = await page.context().newPage();
  const old = await world.get('/settings');
  await behind.route('**/api/v1/settings', (route) => route.fulfill({ json: old }));
  await behind.goto('/settings/execution');
  await field(behind, 'Slots per replica').waitFor();
  await field(page, 'Slots per replica').fill('7');
  await save(page);
  await saveBar(behind).waitFor({ state: 'hidden' });
  await field(page, 'Slots per replica').fill('3');
  await saveBar(behind).waitFor();
  await save(page);
  expect((await stored('execution')).slotsPerReplica).toBe(3);
});

it("keeps an error with its row, in the reader's language, until the value is mended", async () => {
  const page = await open(world, { path: '/settings/execution', locale: 'zh-CN' });
  const name = (at) => field(group(page, `仓库 ${at}`), '仓库');
  for (const typed of ['demo/one', 'shop', 'demo/three']) {
    await button(page, '添加: 仓库').click();
    await page.keyboard.type(typed);
  }
  await button(page, '保存').click();
  await errorOf(name(2)).toContain('仓库请写作 owner/name');
  await button(group(page, '仓库 1'), '移除').click();
  await errorOf(name(1)).toContain('仓库请写作 owner/name');
  await errorOf(name(2)).toBe('');

  await name(1).fill('Demo/Three');
  await errorOf(name(1)).toBe('');
  await button(page, '保存').click();
  await errorOf(name(2)).toBe('列表中已有此项');
});

it("turns a repository's set-up off, gives it a command, and loses neither of two variables with one name", async () => {
  await world.configure('execution', {
    repositories: [{ name: 'demo/shop', variables: { CI: '1' } }],
  });
  const page = await open(world, { path: '/settings/execution' });
  const saved = async () => (await save(page), (await stored('execution')).repositories[0]);
  await page.getByLabel('Turn off').check();
  expect((await saved()).setup).toBe(false);
  await page.getByLabel('Turn off').uncheck();
  await page.getByLabel('Set-up command').fill('make install');

  await field(page, 'Variables').click();
  const name = page.getByPlaceholder('Name', { exact: true }).last();
  await page.getByPlaceholder('Value').last().fill('2');
  await name.fill('CI');
  await errorOf(name).toBe('Another row has this name.');
  await name.fill('CI_JOBS');
  expect(await saved()).toMatchObject({
    setup: 'make install',
    variables: { CI: '1', CI_JOBS: '2' },
  });
});

it('can draw every setting, with a new row in each list and each optional part turned on', async () => {
  const page = await open(world);
  for (const name of ['sources', 'evaluation', 'execution']) {
    await visit(page, `/settings/${name}`);
    await page.locator('.history').last().waitFor();
    // A new row can have lists and optional parts of its own, so this goes round more than once.
    for (let round = 0; round < 3; round++)
      await page
        .locator('[aria-label^="Add: "]:not([data-seen]), [role=switch]:not(:checked)')
        .evaluateAll(async (all) => {
          for (const control of all) {
            control.dataset.seen = 'true';
            control.click();
            await new Promise((next) => setTimeout(next));
          }
        });
    await saveBar(page).getByText('Unsaved changes').click();
    await saveBar(page).locator('ins').first().waitFor();
    expect(await page.getByRole('alert').allInnerTexts()).toEqual([]);
  }
});

it('gives a viewer the settings as text to read', async () => {
  const token = await tokenFor('wall', 'viewer');
  const page = await open(world, { token, path: '/settings/execution' });
  await shows(field(page, 'Memory (MB)')).toBe('8,192');
  expect(await page.locator('main :is(input, select, :disabled)').count()).toBe(0);
  expect(await defectsOf(page)).toEqual([]);
});

it('takes MCP servers from a pasted block, and refuses a credential under its field', async () => {
  const repositories = [{ name: 'demo/shop' }];
  await world.configure('execution', { repositories });
  const page = await open(world, { path: '/settings/execution' });
  const pasted = field(page, 'A name, or a pasted mcpServers block');
  const add = async (block) => {
    await pasted.fill(JSON.stringify(block, null, 2));
    await button(page, 'Add server').click();
  };
  await add({ files: { command: 'npx', cwd: '/' } });
  await errorOf(pasted).toBe('A server has no setting called cwd. Take it out.');
  const url = 'https://tracker.example.com/mcp';
  await add({
    mcpServers: {
      tracker: { url, headers: { Authorization: 'Bearer planted-token' }, autoApprove: ['search'] },
      files: { command: 'npx', args: ['-y', 'files'] },
    },
  });
  const args = field(group(page, 'files'), 'Arguments');
  await args.press('Control+End');
  await args.pressSequentially('\n-y\na, b');
  await button(page, 'Save').click();
  await shows(saveBar(page)).toMatch(
    /MCP servers › tracker › Headers › Authorization This looks like/,
  );
  expect(await defectsOf(page)).toEqual([]);

  await field(group(page, 'tracker'), 'Value').fill('Bearer ${TRACKER_TOKEN}');
  await save(page);
  expect((await stored('execution')).repositories[0].mcpServers).toMatchObject({
    tracker: {
      url,
      headers: { Authorization: 'Bearer ${TRACKER_TOKEN}' },
      allowedTools: ['search'],
    },
    files: { command: 'npx', args: ['-y', 'files', '-y', 'a, b'] },
  });
  await button(page, 'Remove: files').click();
  await save(page);
  expect(Object.keys((await stored('execution')).repositories[0].mcpServers)).toEqual(['tracker']);
});

it('tries a Policy on past Triggers in the save bar, in both languages, until the draft changes', async () => {
  await world.start('ingest');
  await world.outsider.opens('@superagent page 2 is empty.');
  await world.ingested();
  for (const [options, allowlist, tryIt, result] of [
    [
      {},
      'Allowlist',
      'Try on past Triggers',
      /Newly admitted: 1 · Newly refused: 0[^]*outsider × 1/,
    ],
    [
      { ...PHONE, locale: 'zh-CN' },
      '允许名单',
      '用历史触发试算',
      /新准入：1[^]*outsider 在允许名单中/,
    ],
  ]) {
    const page = await open(world, { path: '/settings/evaluation', ...options });
    const list = field(page.locator('[id="policy.github"]'), allowlist);
    const trial = page.locator('.save-bar').getByRole('status');
    await list.fill('outsider');
    await list.press('Enter');
    await button(page, tryIt).click();
    await shows(trial).toMatch(result);
    if (options.isMobile) expect(await defectsOf(page)).toEqual([]);

    await list.fill('another');
    await list.press('Enter');
    await trial.waitFor({ state: 'detached' });
  }
  expect((await stored('policy')).github.allowlist).toEqual([]);
});
