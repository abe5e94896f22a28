import { mkdir, readdir, rm } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { LOCAL_ONLY } from '#platforms';
import { createLogger, readServiceEnvironment, VARIABLES } from '#service';
import { contains } from '#workspace';
import { privateEnvironment } from '../ask/private-services.js';
import type { OwnGroups } from '../ask/settings.js';
import { connectPlatforms } from '../doctor/checks.js';
import { provideBubblewrap } from '../local/bubblewrap.js';
import { loadChecker, type Checker } from '../services.js';
import { CaseRepository } from './case-repository.js';
import type { History } from './history.js';
import { ReplaySettings } from './settings.js';

const COPIES = 'copies';
/** These folders of a state directory hold a repository's code, or what was built from it. */
const CODE_FOLDERS = [COPIES, 'work', 'homes', 'tickets', 'mirrors', 'bases', 'caches'];

/** Holds what the cases of a run share. None of it carries code from one case to another. */
export class Workbench {
  private constructor(
    readonly directory: string,
    readonly history: History,
    readonly settings: ReplaySettings,
    readonly checker: Checker,
    /** No sandbox shows these folders. */
    readonly hidden: string[],
    readonly env: NodeJS.ProcessEnv,
    readonly signal: AbortSignal,
  ) {}

  static async open(
    { directory, history, groups }: { directory: string; history: History; groups: OwnGroups },
    given: NodeJS.ProcessEnv,
    signal: AbortSignal,
  ): Promise<Workbench> {
    const { stateDirectory, sandbox, bubblewrap, sidecarSocket, cgroup } = VARIABLES;
    const config = readServiceEnvironment(
      privateEnvironment({ ...given, ...(await provideBubblewrap(given)) }),
      { stateDirectory, sandbox, bubblewrap, sidecarSocket, cgroup },
    );
    const locations = await history.locations();
    const hidden = [...locations, config.stateDirectory];
    // The sandbox shows the PATH's toolchains, and the repository's own .venv has its newest code.
    const PATH = (given.PATH ?? '')
      .split(delimiter)
      .filter((folder) => !locations.some((location) => contains(location, folder)))
      .join(delimiter);
    const env = { ...given, PATH };

    const checker = await (
      await loadChecker()
    ).open(
      {
        sandbox: config.sandbox,
        bubblewrap: config.bubblewrap,
        sidecarSocket: config.sidecarSocket,
        cgroup: config.cgroup,
        stateDirectory: directory,
        secretFiles: [...config.secretFiles, ...hidden],
        env,
      },
      await connectPlatforms(LOCAL_ONLY),
      createLogger('replay', config.logLevel),
    );
    const settings = new ReplaySettings(groups, history.root, hidden);
    return new Workbench(directory, history, settings, checker, hidden, env, signal);
  }

  async copyUpTo(commit: string): Promise<CaseRepository> {
    const folder = join(this.directory, COPIES);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return CaseRepository.upTo(this.history, commit, folder, this.signal);
  }
}

/** Removes every copy of the code from a state directory. Nothing may be running there. */
export async function removeCode(stateDirectory: string): Promise<void> {
  for (const folder of CODE_FOLDERS.map((name) => join(stateDirectory, name))) {
    const names = await readdir(folder).catch(() => []);
    // Go makes the folders of its module cache read-only.
    if (names.length > 0) await execa('chmod', ['-R', 'u+rwX', folder], { reject: false });
    for (const name of names)
      await rm(join(folder, name), { recursive: true, force: true, maxRetries: 3 });
  }
}
