import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from 'vitest';
import { TOKEN } from '../world/world.js';

const executablePath =
  process.env.CHROMIUM ||
  ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

/**
 * Starts one Chromium for a file's tests. Returns a function that opens the panel in a new session.
 */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    if (executablePath) browser = await chromium.launch({ executablePath });
    else console.warn('The panel is not tested: install Chromium, or set CHROMIUM to its path.');
  });
  beforeEach(({ skip }) => skip(!executablePath, 'Chromium is missing'));
  afterAll(() => browser?.close());

  return async (world, { token = TOKEN, path, ...options } = {}) => {
    const baseURL = world.urlOf('engine');
    const context = await browser.newContext({ baseURL, reducedMotion: 'reduce', ...options });
    const page = await context.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => faults.push(`A script ran: ${dialog.message()}`));
    page.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) faults.push(message.text());
    });
    context.on('request', (request) => {
      if (/^https?:/.test(request.url()) && !request.url().startsWith(`${baseURL}/`))
        faults.push(`Another host was asked: ${request.url()}`);
    });
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(token ? `/sign-in?token=${token}` : '/');
    if (path) await visit(page, path);
    return page;
  };
}

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const link = (within, name) => within.getByRole('link', { name, exact: true });
export const row = (page, text) => page.getByRole('listitem').filter({ hasText: text });

/**
 * Navigates as a link does, without reloading the panel. It passes through an unknown page, so nothing
 * is left over.
 */
export async function visit(page, path) {
  const go = (to) =>
    page.evaluate(
      `history.pushState(null, '', ${JSON.stringify(to)}); dispatchEvent(new Event('popstate'))`,
    );
  await go('/nowhere');
  const missing = page.locator('h1', { hasText: /There is no such page|页面不存在/ });
  await missing.waitFor();
  await go(path);
  await missing.waitFor({ state: 'detached' });
}

export function shows(locator) {
  return expect.poll(() => locator.innerText().catch(() => ''));
}

export const saveBar = (page) => page.getByRole('region', { name: 'Unsaved changes' });

export async function save(page, name = 'Save') {
  await button(page, name).click();
  await saveBar(page).waitFor({ state: 'hidden' });
}

export const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };

/**
 * Lets the next action reach the engine, and loses its reply. `page.route` would not do, because a
 * page that is already open can get a request past a new route.
 */
export function loseNextReply(page, path) {
  return page.evaluate((wanted) => {
    const { fetch: real } = globalThis;
    globalThis.fetch = async (url, options) => {
      if (url !== wanted || options.method === 'GET') return real(url, options);
      globalThis.fetch = real;
      await real(url, options);
      throw new TypeError('Failed to fetch');
    };
  }, `/api/v1${path}`);
}

/** Lists the serious problems that axe finds, and reports a page that is wider than its window. */
export async function defectsOf(page) {
  await page.locator('h1').waitFor();
  await expect.poll(() => page.locator('.mantine-Skeleton-root').count()).toBe(0);
  const { violations } = await new AxeBuilder({ page })
    .options({ resultTypes: ['violations'] })
    .setLegacyMode()
    .analyze();
  const overflows = await page.evaluate('document.documentElement.scrollWidth > innerWidth');
  return [
    ...violations
      .filter(({ impact }) => ['serious', 'critical'].includes(impact))
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${page.url()} ${id}: ${html}`)),
    ...(overflows ? [`${page.url()} overflows`] : []),
  ];
}
