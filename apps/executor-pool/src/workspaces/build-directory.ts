import { dirname } from 'node:path';
import { repositorySettings, type Settings } from '#contracts';
import {
  BrokenBase,
  checkOutSubmodules,
  commandFailure,
  copyOrSetUp,
  hashOfInputs,
  installsReadSource,
  isTeamsOwn,
  Output,
  setUp,
  type BaseUse,
  type Checkout,
  type CommitFiles,
  type SetUpPlan,
  type SetUpResult,
} from '#workspace';
import { prompt } from '../session/prompts.js';
import type { SandboxedDirectory } from './sandbox-views.js';
import type { Bases } from './bases.js';
import type { Origins } from './origins.js';
import { setUpSecrets } from './named-secrets.js';

/**
 * Set-up gets this share of the remaining time, so that a hung set-up still leaves time to finish
 * preparing.
 */
const SET_UP_SHARE = 0.8;

export interface BuildPlan extends Pick<
  SandboxedDirectory,
  'directory' | 'searchPath' | 'teamDirectory' | 'network'
> {
  repository: string;
  base: string;
  checkout: Checkout;
  origins: Origins;
  bases: Bases;
  /** Nothing has run in the directory before, so nothing left running can change it. */
  isFirstLaunch: boolean;
  settings: Settings;
  /** `setupSecrets` are looked up here. */
  env: NodeJS.ProcessEnv;
  trusted: boolean;
  /** This commit is checked out, whatever `prepare` says and wherever the branch is now. */
  commit?: string;
  /** If this is false, set-up runs even if it has a base. */
  mayCopy?: boolean;
  onBrokenBase: (error: Error) => void;
  /** `signal` aborts at this time, on the clock of `performance.now()`. */
  deadline: number;
  signal: AbortSignal;
}

export interface BuildResult {
  /** Tells the Executor how the directory was made. */
  note: string;
  /** This is null for a directory that is left empty. */
  project: { files: CommitFiles; result: SetUpResult } | null;
  /** Says whether a prepared base was copied or kept, or why not. */
  base?: BaseUse | null;
}

/** Builds a directory from scratch, as its repository's settings say. */
export async function buildDirectory(plan: BuildPlan): Promise<BuildResult> {
  const made = await fill(plan).catch((error: unknown) => {
    if (!(error instanceof BrokenBase)) throw error;
    plan.onBrokenBase(error);
    return fill({ ...plan, mayCopy: false });
  });
  const { lfsProblem } = plan.checkout;
  const lfs = lfsProblem === null ? [] : [prompt('notes/lfs'), lfsProblem];
  return { ...made, note: [made.note, ...lfs].filter(Boolean).join(' ') };
}

async function fill(plan: BuildPlan): Promise<BuildResult> {
  const { repository, directory, checkout, origins, settings, signal } = plan;
  const { prepare } = repositorySettings(settings, repository);
  await directory.empty(signal);
  if (prepare === 'checkout' || plan.commit) return checkOut(plan);

  if (prepare !== 'none') {
    const output = new Output(8000);
    const cwd = dirname(directory.path);
    const status = await plan.teamDirectory.shell(prepare.command, {
      shell: 'sh',
      output,
      cwd,
      signal,
    });
    if (status !== 0)
      throw commandFailure('prepare', {
        status: signal.aborted ? null : status,
        output: output.toString(),
      });
  }
  if (await checkout.exists(signal)) {
    await checkout.fetch(signal);
    await checkout.attach(signal);
  } else await origins.update(repository, signal);

  const made = prepare === 'none' ? 'began empty' : "was made by the team's own command";
  const starts = checkout.starts.map((ref) => `\`${ref.replace('refs/remotes/', '')}\``);
  return {
    note: `Your directory ${made}, so nothing was checked out for you. If the work needs the repository, call \`fetch\`, and see that HEAD builds on the first of these that exists: ${starts.join(', ')}.`,
    project: prepare === 'none' ? null : await describe(plan),
  };
}

/**
 * Set-up runs on the base branch first wherever it has secrets or an open network that other code
 * must not get, and wherever that gives the same result, since a prepared base can then have it.
 */
async function checkOut(plan: BuildPlan): Promise<BuildResult> {
  const { repository, directory, checkout, origins, settings, trusted, network, signal } = plan;
  const submodules = trusted ? origins.submodulesOf(repository, settings) : () => null;
  const skipped = new Set<string>();
  let since: string | null = null;
  const switchTo = async (ref: string): Promise<CommitFiles> => {
    const commit = await checkout.switchTo(ref, signal);
    const files = await origins.filesAt(repository, commit);
    if (files.has('.gitmodules'))
      for (const path of await checkOutSubmodules(directory, submodules, signal, { since }))
        skipped.add(path);
    since = commit;
    return files;
  };
  const noteOn = (more = ''): string =>
    [
      skipped.size > 0 &&
        `These submodules could not be fetched for you, and are empty: ${[...skipped].join(', ')}.`,
      more,
    ]
      .filter(Boolean)
      .join(' ');

  const secrets = setUpSecrets(plan);
  const start = await fetchStart(plan);
  const base = await switchTo(checkout.baseRef);
  const first = { ...setUpPlan(plan, base), secrets };
  if (start === checkout.baseRef) {
    const { result, base: used } = await setUpBase(plan, first, [...skipped]);
    return { note: noteOn(), project: { files: base, result }, base: used };
  }

  const files = await origins.filesAt(repository, await checkout.commitOf(start, signal));
  const differs = await wouldDiffer(plan, first, files);
  const hasSecrets = Object.keys(secrets).length > 0;
  if (differs && !hasSecrets && !network) {
    await switchTo(start);
    const result = await setUp({ ...first, files });
    return { note: noteOn(), project: { files, result } };
  }

  // Without its secrets, a second run is more likely to undo the first than to improve on it. The
  // branch may be what mends a set-up that fails on the base, or the one that breaks it.
  const runsAgain = differs !== null && !hasSecrets;
  const onBase = await setUpBase(plan, { ...first, mayFail: runsAgain }, [...skipped]);
  // A base brings its own git config, which has no LFS filter if only this branch uses LFS.
  if (onBase.base?.did === 'copy' && checkout.lfsProblem !== null)
    await checkout.supplyLfs({ commits: [], inUse: true }, signal);
  await switchTo(start);
  const result = runsAgain
    ? await setUp({ ...setUpPlan(plan, base), files, mayFail: true })
    : onBase.result;
  const isStale = differs === 'surely' && hasSecrets;
  return {
    note: noteOn(isStale ? prompt('notes/set-up-on-base') : ''),
    project: { files, result },
    base: onBase.base,
  };
}

async function fetchStart({ checkout, commit, signal }: BuildPlan): Promise<string> {
  const start = await checkout.fetchStart(signal);
  if (!commit) return start;
  if (!(await checkout.fetchCommits([commit], signal)))
    throw new Error(`The remote no longer has the commit ${commit}.`);
  await checkout.supplyLfs({ commits: [commit] }, signal);
  return commit;
}

/** Runs set-up on the base branch, unless a prepared base has its result. */
async function setUpBase(
  plan: BuildPlan,
  first: SetUpPlan,
  skipped: string[],
): Promise<{ result: SetUpResult; base: BaseUse | null }> {
  const { repository, settings, trusted, deadline, isFirstLaunch: mayKeep, mayCopy = true } = plan;
  const run = (): Promise<SetUpResult> => setUp({ ...first, directory: plan.teamDirectory });
  const query = { repository, settings, trusted, skipped, mayKeep, mayCopy, deadline };
  const bases = plan.bases.planFor({ ...query, network: plan.network });
  return bases ? copyOrSetUp(first, bases, run) : { result: await run(), base: null };
}

/** Says whether set-up would give another result for `files` than for the base branch. */
async function wouldDiffer(
  { settings, repository }: BuildPlan,
  first: SetUpPlan,
  files: CommitFiles,
): Promise<'surely' | 'perhaps' | null> {
  const { base } = first;
  if (files.commit === base.commit) return null;
  const { inputs } = repositorySettings(settings, repository).preparedBase;
  if ((await hashOfInputs(files, inputs)) !== (await hashOfInputs(base, inputs))) return 'surely';
  if (inputs.length > 0 || first.setting === false) return null;
  return isTeamsOwn(first) || (await installsReadSource(base)) ? 'perhaps' : null;
}

/** The plan is for the base branch, and has no secrets. */
function setUpPlan(plan: BuildPlan, base: CommitFiles): SetUpPlan {
  const { repository, directory, searchPath, settings, deadline, signal } = plan;
  const { setup, network } = repositorySettings(settings, repository);
  const leftMs = Math.max(0, deadline - performance.now());
  return {
    directory,
    files: base,
    base,
    setting: setup,
    secrets: {},
    online: network !== false,
    searchPath,
    timeLimit: AbortSignal.timeout(Math.floor(leftMs * SET_UP_SHARE)),
    signal,
  };
}

/** Finds the versions and the test command for a directory that the team's own command made. */
async function describe(plan: BuildPlan): Promise<BuildResult['project']> {
  const files = await plan.origins.filesAt(plan.repository, `refs/heads/${plan.base}`);
  const own = { ...setUpPlan(plan, files), setting: false } as const;
  return { files, result: await setUp({ ...own, directory: plan.teamDirectory }) };
}
