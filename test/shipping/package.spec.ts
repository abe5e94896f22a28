import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { it } from 'vitest';
import { installAndRun } from './installed.js';
import { scratch } from './servers.js';

it('runs the demo and `up` once installed from npm pack', async () => {
  const folder = scratch();
  await execa('npm', ['pack', '--pack-destination', folder]);
  await installAndRun(join(folder, readdirSync(folder)[0]));
});
