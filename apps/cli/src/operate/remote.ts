import { SetupError } from '#contracts';
import { optional, port, readEnvironment, VARIABLES } from '#variables';
import { AdminClient } from '../admin-client.js';
import { runningIn } from '../local/running.js';

/** A running Superagent, and the way that its answers are printed. */
export class Remote {
  private constructor(
    readonly admin: AdminClient,
    readonly json: boolean,
    readonly interrupted: AbortSignal,
  ) {}

  /** The one at SUPERAGENT_URL, or else this machine's `up`, whose token goes nowhere else. */
  static async find(
    env: NodeJS.ProcessEnv,
    { json = false }: { json?: boolean },
    interrupted: AbortSignal,
  ): Promise<Remote> {
    // Until an answer is printed, so that Ctrl-C is not a success.
    process.exitCode = 1;
    const given = readEnvironment(env, {
      url: VARIABLES.adminUrl,
      token: optional(VARIABLES.adminToken),
      stateDirectory: VARIABLES.stateDirectory,
      port: port('SUPERAGENT_PORT', 8420),
    });
    const running = await runningIn(given.stateDirectory);
    const url = given.url ?? running?.url ?? `http://127.0.0.1:${given.port}`;
    const token = given.token ?? (url === running?.url ? running.token : undefined);
    if (!token)
      throw new SetupError(
        given.url
          ? `SUPERAGENT_ADMIN_TOKEN is not set. Set it to a token of ${url}.`
          : 'Superagent is not running here. Start it with `superagent up`, or set SUPERAGENT_URL and SUPERAGENT_ADMIN_TOKEN.',
      );
    return new Remote(new AdminClient(url, token, interrupted), json, interrupted);
  }

  print(answer: unknown, prose: string): void {
    console.log(this.json ? JSON.stringify(answer) : prose);
    process.exitCode = 0;
  }
}
