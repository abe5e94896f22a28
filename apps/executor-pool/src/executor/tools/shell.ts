import { z } from 'zod';
import { tool, type Tool } from '#agent';
import type { Kit } from './kit.js';

export function shellTool({ workspace, settings: { commandSeconds } }: Kit): Tool {
  return tool({
    name: 'bash',
    description:
      'Run a command with bash in the repository. Each call is a new shell with no input. Whatever it starts is killed when it returns. The middle of long output is left out.',
    parameters: z.object({ command: z.string().min(1) }),
    run: async ({ command }, { signal }) => {
      const { status, output } = await workspace.directory.shell(command, {
        seconds: commandSeconds,
        signal,
      });
      const ending =
        status === null ? `[killed after ${commandSeconds} s]` : `[exit status ${status}]`;
      return `${output.trimEnd()}\n${ending}`.trimStart();
    },
  });
}
