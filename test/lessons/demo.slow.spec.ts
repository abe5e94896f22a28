import { expect, it } from 'vitest';
import { superagent } from '../world/processes.js';

it("shows a correction becoming a lesson and reaching the next Ticket's prompt, and an outsider teaching nothing", async () => {
  const { exitCode, stderr } = await superagent(['demo', '--story', 'lesson', '--json']).exited;
  expect(exitCode, stderr).toBe(0);
  expect(stderr).toMatch(/outsider has taught nothing[^]*prompt of Ticket 2 holds the lesson/);
}, 240_000);
