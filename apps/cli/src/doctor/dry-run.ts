import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CheckWarning, messageOf, SetupError, type Check, type Settings } from '#contracts';
import { readEnvironment, VARIABLES } from '#service';
import type { Platforms } from '#platforms';
import { adviceOnBubblewrap, chooseSandbox, Mirror, trySigning, type Sandbox } from '#workspace';
import type { Lifetime } from '../lifetime.js';
import { provideBubblewrap } from '../local/bubblewrap.js';
import { loadDryRunChecks } from '../services.js';
import { checkDiskSpace, checkLimits } from './limits.js';

const EXPOSED = "the model's commands run as this user, and can read Superagent's secrets";

/** Does in a scratch folder what an executor does before a Ticket's first turn. */
export class DryRun {
  private sandbox: Sandbox | undefined;

  private constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly scratch: string,
  ) {}

  static async open(env: NodeJS.ProcessEnv, lifetime: Lifetime): Promise<DryRun> {
    const scratch = await mkdtemp(join(tmpdir(), 'superagent-trial-')).catch((error: unknown) => {
      throw new SetupError(
        `Cannot make a temporary folder (${messageOf(error)}). Set TMPDIR to one that can be written. On Kubernetes, run this in an executor-pool pod.`,
      );
    });
    lifetime.onEnd(() => rm(scratch, { recursive: true, force: true }));
    return new DryRun(env, scratch);
  }

  async checkSandbox(): Promise<string> {
    const choice = readEnvironment(
      { ...this.env, ...(await provideBubblewrap(this.env)) },
      {
        wanted: VARIABLES.sandbox,
        bubblewrap: VARIABLES.bubblewrap,
        sidecarSocket: VARIABLES.sidecarSocket,
      },
    );
    const scratch = join(this.scratch, 'probe');
    const { sandbox, problem } = await chooseSandbox({
      ...choice,
      scratch,
      hidden: [],
      env: this.env,
      copies: join(this.scratch, 'machine'),
    });
    this.sandbox = sandbox;
    if (sandbox.kind !== 'none') return sandbox.kind;
    if (!problem) throw new CheckWarning(`SUPERAGENT_SANDBOX is none, so ${EXPOSED}.`);
    if (choice.wanted === 'sidecar')
      throw new SetupError(
        `The sidecar cannot run git (${problem}). Add bash and git to its image.`,
      );
    const cause = `Bubblewrap does not run here (${problem})`;
    const fix = adviceOnBubblewrap();
    throw choice.wanted === 'auto'
      ? new CheckWarning(`${cause}, so ${EXPOSED}. ${fix}`)
      : new SetupError(`${cause}. ${fix}`);
  }

  *checkResources(settings: Settings): Generator<Check> {
    const { env, sandbox } = this;
    yield { title: 'Limits', run: () => checkLimits(env, settings, sandbox) };
    yield { title: 'Disk', run: () => Promise.resolve(checkDiskSpace(env, settings)) };
  }

  *checkSigning(): Generator<Check> {
    const { name } = VARIABLES.signingKey;
    if (!this.env[name] && !this.env[`${name}_FILE`]) return;
    yield {
      title: 'Signing key',
      run: async (signal) => {
        const { key } = readEnvironment(this.env, { key: VARIABLES.signingKey });
        if (!key) throw new CheckWarning(`${name} is empty, so commits are not signed.`);
        const mirror = new Mirror(await mkdtemp(join(this.scratch, 'signing-')));
        await trySigning(mirror, key.privateKey, signal);
        return key.publicKey;
      },
    };
  }

  async *checkRepository(
    repository: string,
    platforms: Platforms,
    settings: Settings,
  ): AsyncGenerator<Check> {
    const { sandbox, env, scratch: stateDirectory } = this;
    if (!sandbox) {
      const untried = new CheckWarning('It was not tried. Mend the sandbox first.');
      yield { title: `Checkout of ${repository}`, run: () => Promise.reject(untried) };
      return;
    }
    // A sidecar has a temporary folder of its own, and shares only parts of the state directory.
    const sharedDirectory =
      sandbox.kind === 'sidecar'
        ? readEnvironment(env, { state: VARIABLES.stateDirectory }).state
        : stateDirectory;
    const dryRunChecks = await loadDryRunChecks();
    const folders = { stateDirectory, sharedDirectory };
    yield* dryRunChecks({ repository, platforms, sandbox, settings, env, ...folders });
  }
}
