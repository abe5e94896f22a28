import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { tool } from './tools.js';

export function scratch() {
  const directory = mkdtempSync(join(tmpdir(), 'shipping-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  return directory;
}

/** Runs one of the tools until the test ends, with `flags` as `--name=value`. */
export function serve(name, flags) {
  const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  const server = execa(tool(name), args, { reject: false, extendEnv: false, stdio: 'ignore' });
  onTestFinished(async () => void (server.kill('SIGKILL'), await server));
}
