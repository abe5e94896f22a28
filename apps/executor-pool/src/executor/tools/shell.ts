import { z } from 'zod';
import { tool, type Tool } from '#agent';
import { abridge } from '#contracts';
import type { Job } from '#workspace';
import { showJob, stateOf } from '../show-job.js';
import { inForeground } from './foreground.js';
import type { Kit } from './kit.js';

/** Linux takes no longer argument. */
const LONGEST_COMMAND_BYTES = 128_000;

/** `owner` is the subagent that gets these tools, or null for the Executor. Each sees its own jobs. */
export function shellTools({ workspace, jobs, settings }: Kit, owner: Job | null): Tool[] {
  const seconds = owner ? settings.subagentForegroundSeconds : settings.foregroundSeconds;
  return [
    tool({
      name: 'bash',
      description: `Run a command with bash in the repository. Each call is a new shell with no input. After ${seconds} s it goes on in the background, as a job. Whatever it starts with & ends when it does, so run a server in the foreground.`,
      parameters: z.object({ command: z.string().min(1) }),
      run: ({ command }, { signal }) => {
        if (Buffer.byteLength(command) > LONGEST_COMMAND_BYTES)
          throw new Error('That command is too long. Write it to a file, and run the file.');
        const job = jobs.start(
          { kind: 'command', title: command, owner },
          async ({ output }, killed) => {
            const status = await workspace.directory.shell(command, {
              shell: 'bash',
              output,
              env: workspace.shellEnvironment,
              signal: killed,
            });
            return `exit status ${status}`;
          },
        );
        return inForeground(job, seconds, signal);
      },
    }),
    tool({
      name: 'job',
      description:
        "List your jobs, read one's output so far, or kill it. Or leave a server running for a person: it is then not waited for, and stays up until the Ticket ends.",
      parameters: z.object({
        action: z.enum(
          owner ? ['list', 'output', 'kill'] : ['list', 'output', 'kill', 'leave_running'],
        ),
        id: z.int().optional(),
      }),
      run: async ({ action, id }) => {
        const own = jobs.of(owner);
        if (action === 'list')
          return (
            own
              .map((job) => `${job.id}. [${stateOf(job)}] ${abridge(job.about.title, 200)}`)
              .join('\n') || 'There are no jobs.'
          );

        const job = own.find((one) => one.id === id);
        if (!job) throw new Error('There is no job with that id. List the jobs.');
        if (action === 'kill') await job.kill();
        if (action === 'leave_running') {
          if (job.about.kind !== 'command' || job.outcome !== null)
            throw new Error('Only a command that is running can be left so.');
          job.leftRunning = true;
        }
        job.told ||= job.outcome !== null;
        return showJob(job);
      },
    }),
  ];
}
