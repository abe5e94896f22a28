import { expect, it } from 'vitest';
import { getsWebhooks, pollInterval } from './poll-interval.js';

const DAY = 86_400;
const LIMITS = { usualSeconds: 30, slowestSeconds: 840 };
const AT_REST = {
  added: 30 * DAY,
  webhook: null,
  news: 20 * DAY,
  isInDoubt: false,
  isUnsettled: false,
  hasWork: false,
  getsWebhooks: false,
  fingerprint: 'unknown',
};

it.each([
  ['at rest with webhooks', { getsWebhooks: true }, 840],
  ['with webhooks and work under way', { getsWebhooks: true, hasWork: true }, 120],
  ['with webhooks and a change', { getsWebhooks: true, fingerprint: 'changed' }, 120],
  ['with webhooks, after a failure', { getsWebhooks: true, isInDoubt: true }, 30],
  ['that has changed', { fingerprint: 'changed' }, 0],
  ['whose changes are seen in its fingerprint', { fingerprint: 'same', news: 60 }, 300],
  ['where a failed check waits for others', { fingerprint: 'same', isUnsettled: true }, 30],
  ['used today', { news: DAY - 1 }, 30],
  ['added today', { added: 60, news: null }, 30],
  ['with work under way', { hasWork: true }, 30],
  ['quiet for three days', { news: 3 * DAY }, 120],
  ['quiet for weeks', {}, 300],
])('polls a repository %s', (_what, facts, seconds) => {
  expect(pollInterval({ ...AT_REST, ...facts }, LIMITS)).toBe(seconds);
});

it('never polls more slowly than the slowest interval, unless the usual one is slower still', () => {
  expect(pollInterval(AT_REST, { usualSeconds: 120, slowestSeconds: 840 })).toBe(840);
  const hooked = { ...AT_REST, getsWebhooks: true };
  expect(pollInterval(hooked, { usualSeconds: 3600, slowestSeconds: 840 })).toBe(3600);
});

it('trusts webhooks however long all is quiet, until a poll sees what none of them brought', () => {
  const trusts = (facts, others = []) => getsWebhooks({ ...AT_REST, ...facts }, others);
  expect(trusts({ webhook: 20 * DAY })).toBe(true);
  expect(trusts({ webhook: 20 * DAY, news: 60 })).toBe(false);
  expect(trusts({ webhook: 1, news: 60 })).toBe(true);

  const others = [{ ...AT_REST, webhook: 60 }];
  expect(trusts({}, others)).toBe(false);
  expect(trusts({ news: null }, others)).toBe(true);
  expect(trusts({ news: null, added: 60 }, others)).toBe(false);
  expect(trusts({ news: null }, [AT_REST])).toBe(false);
});
