import { Sandbox, type SandboxCommand } from './sandbox.js';
import { runProcess } from './process.js';

/** Runs commands as the operator's own user. It keeps secrets out of their environment, and no more. */
export class NoSandbox extends Sandbox {
  readonly kind = 'none';

  run(command: SandboxCommand): Promise<number> {
    const { HOME = command.enclosure.home } = process.env;
    return runProcess({
      ...command,
      env: { HOME, TMPDIR: command.enclosure.temp, ...command.env },
    });
  }
}
