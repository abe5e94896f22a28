import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { readPlatformsEnvironment } from '#service';
import { startOutside } from '../world/world.js';

/** The simulators with no services, for a test that calls the GitHub client itself. */
export async function startOutsideAlone() {
  const directory = mkdtempSync(join(tmpdir(), 'github-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  const outside = await startOutside(directory);
  return { ...outside, config: readPlatformsEnvironment(outside.env) };
}
