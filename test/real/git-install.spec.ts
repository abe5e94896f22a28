import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { it } from 'vitest';
import { installAndRun } from '../shipping/installed.js';
import { scratch } from '../shipping/servers.js';

it('runs the demo and `up` once installed from a git URL', async () => {
  // The repository has the files as they are now, committed or not.
  const cwd = scratch();
  const { stdout } = await execa('git', ['ls-files', '-z', '-co', '--exclude-standard']);
  for (const file of stdout.split('\0').filter((one) => existsSync(one)))
    cpSync(file, join(cwd, file));
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'All']])
    await execa('git', args, { cwd });
  await installAndRun(`git+file://${cwd}`);
});
