import { randomUUID } from 'node:crypto';
import {
  abridge,
  CheckWarning,
  listedHosts,
  messageOf,
  repositorySettings,
  Secrets,
  SetupError,
  type Check,
  type Settings,
} from '#contracts';
import type { CheckRun } from '#domain';
import type { Platforms } from '#platforms';
import { Checkout, type BaseUse, type Sandbox } from '#workspace';
import { mcpChecks } from '../mcp/checks.js';
import { TicketNetworks } from '../network/ticket-networks.js';
import { runCheck } from '../proofs/run-check.js';
import { Bases } from './bases.js';
import { SandboxViews } from './sandbox-views.js';
import { readGuidance, type Guidance } from './guidance.js';
import { buildDirectory, type BuildResult } from './build-directory.js';
import { showSetUp, showTools } from './orientation.js';
import { Origins } from './origins.js';

const CLEAN_UP_MS = 60_000;

export interface DryRun {
  repository: string;
  platforms: Platforms;
  sandbox: Sandbox;
  settings: Settings;
  env: NodeJS.ProcessEnv;
  /** This scratch folder stands in for the state directory. */
  stateDirectory: string;
  /** This stands in for it where commands must see the files. The default is the scratch folder. */
  sharedDirectory?: string;
}

interface Trial {
  base: string;
  made: BuildResult;
  guidance: Guidance;
  lfsProblem: string | null;
  /** This is null unless the trial was fenced. */
  setUpHosts: string[] | null;
  /** Says why a prepared base could not be copied. */
  broken: Error | undefined;
  /** This is null unless the repository has a check. */
  checked: CheckRun | null;
  servers: Check[];
}

/**
 * Yields `doctor`'s checks of one repository. They run the code that prepares a Ticket, but call no
 * model.
 */
export function* dryRunChecks(options: DryRun): Generator<Check> {
  const { repository, settings, env } = options;
  const { setupSecrets, check } = repositorySettings(settings, repository);
  const secrets = new Secrets(setupSecrets.map((name) => env[name] ?? ''));
  const found: Partial<Trial> = {};

  yield {
    title: `Checkout of ${repository}`,
    run: async (signal) => {
      const { base, ...rest } = await prepare(options, signal, { triesAll: true }).catch(
        (error: unknown) => {
          const fix =
            "Check that git can reach it from here, that the work root can be written, and the repository's own settings.";
          throw new SetupError(
            `${secrets.redact(messageOf(error)).trim()}\nEvery Ticket would fail here. ${fix}`,
          );
        },
      );
      Object.assign(found, rest);
      return `${base} at ${rest.guidance.commit.slice(0, 7)}`;
    },
  };

  const { made, guidance, lfsProblem, setUpHosts, checked, servers = [] } = found;
  if (typeof lfsProblem === 'string')
    yield verdict(`Git LFS in ${repository}`, {
      lines: [lfsProblem || 'its files are checked out'],
      warning:
        lfsProblem &&
        "Tickets need git-lfs on the sandbox's PATH (`apt-get install git-lfs`, or conda-forge's), and the objects on the repository's own server.",
    });
  const result = made?.project?.result;
  if (result)
    yield verdict(`Set-up of ${repository}`, {
      lines: secrets.redact([
        showSetUp(result),
        showTools(result),
        ...result.tests.map((test) => `The likely test command is: ${test}`),
      ]),
      warning:
        (result.steps.some(({ status }) => status !== 0) ||
          result.mismatches.length > 0 ||
          [...result.versions.values()].includes(undefined)) &&
        "Tickets will go on, but may be unable to run the tests. Put what is missing on Superagent's PATH, or give the repository a `setup`.",
    });
  if (checked)
    yield verdict(`Check of ${repository}`, {
      lines: [`\`${String(check)}\` ${checked.result} in ${checked.seconds} s`],
      warning:
        checked.result === 'failed' &&
        `${secrets.redact(abridge(checked.output, 2000))}\nEvery pull request would open as a draft. Mend the base branch, or change \`check\`, \`setup\` or \`checkSeconds\`.`,
    });
  yield* servers;
  if (setUpHosts !== undefined) yield networkCheck(options, setUpHosts);
  if (made?.base) yield baseCheck(options, made.base, secrets);
  if (guidance) {
    const { instructions, additions, folders, skills } = guidance;
    const read = [instructions, ...Object.values(additions)];
    const names = [
      ...read.flatMap(({ files }) => files.map(({ path }) => path)),
      ...[...folders.values()].flatMap((candidates) => candidates.slice(0, 1)),
      ...skills.map(({ name }) => `the skill ${name}`),
    ];
    yield verdict(`Instructions in ${repository}`, {
      lines: [names.join(', ') || 'none; an AGENTS.md that says how to build and test would help'],
      warning: read.flatMap(({ omissions }) => omissions).join('\n'),
    });
    yield lessonsCheck(options, guidance);
  }
}

function lessonsCheck({ repository, settings }: DryRun, { instructions }: Guidance): Check {
  const title = `Lessons in ${repository}`;
  if (!repositorySettings(settings, repository).lessons)
    return verdict(title, { lines: ['off'], warning: false });
  const path = instructions.files[0]?.path;
  return verdict(title, {
    lines: [`proposed for ${path ?? 'a new AGENTS.md'}`],
    warning:
      instructions.omissions.some((omission) => omission.startsWith(`${path} was cut`)) &&
      'The file is cut, so lessons at its end would not be read. Shorten it, or put a "## Lessons" heading near its top.',
  });
}

function networkCheck(
  { repository, settings, sandbox }: DryRun,
  setUpHosts: string[] | null,
): Check {
  const title = `Fence of ${repository}`;
  const { network } = repositorySettings(settings, repository);
  if (network !== 'filtered') {
    const reach = network ? 'whatever this machine can' : 'no network';
    return verdict(title, { lines: [`none; commands reach ${reach}`], warning: false });
  }
  const named = (hosts: string[]): string => hosts.join(', ') || 'none';
  return verdict(title, {
    lines: setUpHosts
      ? [
          `Hosts that set-up used: ${named(setUpHosts)}`,
          `Hosts in the settings: ${named(listedHosts(settings, repository))}`,
        ]
      : [],
    warning:
      !setUpHosts &&
      `Its network is set to filtered, but is not fenced, because the sandbox is ${sandbox.kind} and only bubblewrap can do that. Commands reach whatever this machine can.`,
  });
}

/** Prepares a second directory, to see that the base which the first one left can be copied. */
function baseCheck(options: DryRun, first: BaseUse, secrets: Secrets): Check {
  const without = (why: string): CheckWarning =>
    new CheckWarning(`${secrets.redact(why)}\nTickets will go on, but set-up will run for each.`);
  return {
    title: `Prepared base of ${options.repository}`,
    run: async (signal) => {
      if ('why' in first) throw without(first.why);
      const { made, broken } = await prepare(options, signal);
      if (made.base?.did !== 'copy')
        throw without(broken?.message ?? 'The repository or the machine changed during the check.');
      const until = first.readsSource
        ? 'the base branch moves. Name the files that set-up reads in `preparedBase.inputs` to keep it for longer'
        : 'a file that set-up reads changes';
      return `later Tickets copy ${Math.ceil(first.bytes / 2 ** 20)} MB instead of running set-up, until ${until}`;
    },
  };
}

function verdict(
  title: string,
  { lines, warning }: { lines: string[]; warning: string | false },
): Check {
  const detail = [...lines, warning].filter(Boolean).join('\n');
  return {
    title,
    run: () => (warning ? Promise.reject(new CheckWarning(detail)) : Promise.resolve(detail)),
  };
}

/** With `triesAll`, it also runs the repository's check and its MCP servers in the directory. */
async function prepare(
  { repository, platforms, sandbox, settings, env, stateDirectory, sharedDirectory }: DryRun,
  interrupted: AbortSignal,
  { triesAll = false } = {},
): Promise<Trial> {
  const forge = platforms.forge(repository);
  const { defaultBranch: base, committer } = await forge.repository(repository);
  const origins = new Origins({ stateDirectory }, platforms);
  const sandboxViews = new SandboxViews(
    { stateDirectory: sharedDirectory ?? stateDirectory },
    sandbox,
    new TicketNetworks({ env }, sandbox),
  );
  const ticket = { id: 0, repository, shortName: `doctor-${randomUUID().slice(0, 8)}` };
  const sandboxed = await sandboxViews.create({ ticket, committer, settings, trusted: true });
  const plan = { branch: ticket.shortName, base, startRef: null };
  const checkout = new Checkout(sandboxed.directory, origins.of(repository), plan);
  const limitMs = Math.ceil(settings.execution.prepareSeconds * 1000);
  let broken: Error | undefined;
  try {
    const made = await buildDirectory({
      ...sandboxed,
      repository,
      base,
      checkout,
      origins,
      bases: new Bases({ stateDirectory }, sandbox),
      isFirstLaunch: true,
      onBrokenBase: (error) => (broken = error),
      settings,
      env,
      trusted: true,
      deadline: performance.now() + limitMs,
      signal: AbortSignal.any([interrupted, AbortSignal.timeout(limitMs)]),
    });
    const guidance = await readGuidance({ origins, forge, repository, base });
    const setUpHosts = sandboxed.network?.setUpHosts ?? null;
    const setUp = made.project?.result;
    const limits = { seconds: settings.execution.checkSeconds, lacking: [] };
    const { check } = repositorySettings(settings, repository);
    const checked =
      triesAll && check && setUp
        ? await runCheck({ ...sandboxed, setUp }, check, limits, interrupted)
        : null;
    const shellEnvironment = sandboxed.shellEnvironment(
      setUp?.additions ?? { folders: [], variables: {} },
    );
    const parts = { ...sandboxed, shellEnvironment, settings, env, secrets: new Secrets() };
    const servers = triesAll ? await mcpChecks(repository, parts, interrupted) : [];
    const { lfsProblem } = checkout;
    return { base, made, guidance, checked, servers, broken, setUpHosts, lfsProblem };
  } finally {
    // If the directory could not be made, a failure here must not hide that first error.
    await sandboxViews
      .remove(ticket.shortName, settings, AbortSignal.timeout(CLEAN_UP_MS))
      .catch(() => undefined);
  }
}
