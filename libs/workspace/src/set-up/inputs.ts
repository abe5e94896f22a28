// Works out which of a repository's files decide the result of its set-up.
import { createHash } from 'node:crypto';
import type { CommitFiles } from '../commit-files.js';
import { VERSION_FILES } from './version-files.js';

/** Package managers read these files wherever in the repository they are. */
const READ_BY_INSTALLS = [
  /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock)$/,
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.[cm]js|binding\.gyp)$|\.patch$/,
  /(^|\/)(pyproject\.toml|(uv|poetry)\.(lock|toml)|setup\.(py|cfg)|tox\.ini)$/,
  /(requirements|constraints).*\.(txt|in)$/,
  /(^|\/)(go\.(mod|sum|work|work\.sum)|vendor\/modules\.txt|Cargo\.(toml|lock))$/,
  /(^|\/)(pom\.xml|mvnw|gradlew|gradle\.(properties|lockfile))$|\.gradle(\.kts)?$|\.versions\.toml$/,
  /(^|\/)(\.yarn|\.cargo|\.mvn|gradle\/wrapper|buildSrc)\//,
  /(^|\/)(\.gitmodules|\.gitattributes|\.lfsconfig)$|^\.(superagent|openhands)\/setup\.sh$/,
];
/** An editable install lists the top packages that exist, whatever is in them. */
const PYTHON_PACKAGE = /^([^/]+\/){1,2}__init__\.py$/;
const SYMLINK = '120000';
const SUBMODULE = '160000';

/** A line that matches `sign` and not `unless` has an install run or copy the repository's code. */
const SIGNS: readonly { globs: string[]; sign: string; unless?: RegExp }[] = [
  {
    globs: ['**/package.json'],
    sign: '"((pre|post)?(install|prepare)|prepublish|injected)" *: *("[^"]*"|true)|"file:',
    unless: /"(husky( install)?|npx only-allow \w+)"$/,
  },
  { globs: ['**/pnpm-workspace.yaml', '**/.npmrc'], sign: 'inject-?[wW]orkspace' },
  {
    globs: ['**/pyproject.toml'],
    sign: '^ *(build-backend|build|backend-path|ext-modules) *=.*|[{,] *(path|file) *=.*|file:|hatch.*hooks.*',
    unless:
      /(setuptools\.build_meta|hatchling\.build|flit_core|poetry\.core|pdm\.backend|uv_build)|(editable|develop) *= *true|hooks\.vcs|LICEN[CS]E|README|requirements/,
  },
  {
    globs: ['**/*requirements*.txt', '**/requirements/*.txt'],
    sign: '^ *(-[rcf]|--(requirement|constraint|find-links)|[./]|[[:alnum:]_-]+/).*|file:',
    unless: /^ *-\S+[ =]*\S*(requirements|constraints)\S*\.(txt|in)\s*$/,
  },
];

/** A large repository takes a while to list, and every Ticket that starts from a commit asks. */
const hashes = new WeakMap<CommitFiles, { globs: string; hash: string }>();

/**
 * Returns a hash of a commit's manifests, lockfiles, version files and submodules, and of the files
 * that `globs` match.
 */
export async function hashOfInputs(files: CommitFiles, globs: string[]): Promise<string> {
  const known = hashes.get(files);
  if (known?.globs === globs.join('\0')) return known.hash;
  const [all, named] = await Promise.all([
    files.entries(),
    globs.length > 0 ? files.entries(globs) : [],
  ]);
  const hash = createHash('sha256');
  for (const { path, mode, id } of all) {
    if (mode === SUBMODULE || isSetUpInput(path))
      // A link can lead to any file.
      hash.update(`${path}\0${mode === SYMLINK ? files.commit : id}\0`);
    else if (PYTHON_PACKAGE.test(path)) hash.update(`${path}\0`);
  }
  for (const { path, id } of named) hash.update(`${path}\0${id}\0`);
  const digest = hash.digest('hex');
  hashes.set(files, { globs: globs.join('\0'), hash: digest });
  return digest;
}

/**
 * Says whether the detected installs run or copy the repository's own code, as a `postinstall`
 * script does. Any file can then change their result. In doubt, the answer is yes.
 */
export async function installsReadSource(files: CommitFiles): Promise<boolean> {
  if (files.paths.some((path) => /^([^/]+\/){0,2}(setup\.py|binding\.gyp)$/.test(path)))
    return true;
  for (const { globs, sign, unless } of SIGNS) {
    const found = await files.search(sign, globs);
    if (found.some((text) => !unless?.test(text))) return true;
  }
  return false;
}

/** Says whether a path is a manifest, a lockfile, a version file or a package manager's settings. */
export function isSetUpInput(path: string): boolean {
  return VERSION_FILES.includes(path) || READ_BY_INSTALLS.some((names) => names.test(path));
}
