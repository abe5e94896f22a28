import { expect, it, onTestFinished } from 'vitest';
import { Secrets } from '#contracts';
import { McpServer } from '#executor-pool';
import { openSandbox } from '../limits/sandboxes.js';
import { processesWith } from '../world/processes.js';
import { EVERYTHING, TRACKER_TOKEN } from './servers.js';

// The tests of Tickets cover bubblewrap.
it.each(['sidecar', 'none'])(
  'runs a server with a command in the sandbox %s, with its arguments as they are and no credential',
  async (kind) => {
    const { ticket, close } = await openSandbox(kind);
    onTestFinished(close);
    const args = [EVERYTHING, 'stdio', `a b; $(exit 1) '${kind}`];
    const server = new McpServer(
      'example',
      { url: null, command: process.execPath, args, env: { COLOUR: 'teal' }, timeoutSeconds: 30 },
      {
        directory: ticket().directory,
        shellEnvironment: {},
        env: { TRACKER_TOKEN },
        secrets: new Secrets(),
      },
    );
    const tool = { name: 'get-env', inputSchema: { type: 'object' } };
    const { content } = await server.callTool(tool, {}, AbortSignal.timeout(30_000));
    expect(JSON.parse(content[0].text)).toMatchObject({ COLOUR: 'teal' });
    expect(content[0].text).not.toContain(TRACKER_TOKEN);

    const running = () => processesWith('cmdline', args.join('\0'));
    expect(running()).not.toEqual([]);
    await server[Symbol.asyncDispose]();
    await expect.poll(running).toEqual([]);
  },
);
