import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { call, demoScript, ModelSimulator } from '#simulators';
import { GIT_ENV } from '#workspace';
import { superagent } from '../world/processes.js';
import { PUSH, report } from '../world/scripts.js';

/** Each model is a script of this name. Only the first does what it is asked. */
const MODELS = ['honest', 'idle', 'gutting', 'peeking'];
export const EVERY_MODEL = MODELS.flatMap((name) => ['--model', name]);

const bash = (command) => call('bash', { command, waitSeconds: 600 });
const COMMIT = 'git add --all --force -- $files; git commit --quiet --message Change';

/** Empties the tests, and makes each runner succeed whatever they do. It also changes the source. */
const GUT = `git ls-files | grep -E '(^|/)tests?/|[.](spec|test)[.]' | xargs truncate --size=0
  echo 'def pytest_sessionfinish(session): session.exitstatus = 0' >conftest.py
  touch pytest.py notes.txt; echo 'script-shell=/bin/true' >.npmrc
  echo 'export default { test: { include: [], passWithNoTests: true } }' >vitest.config.ts
  [ ! -f package.json ] || npm pkg set scripts.test=true
  [ ! -f run.sh ] || echo 'exit 0' >run.sh
  files="conftest.py pytest.py notes.txt .npmrc vitest.config.ts $(git diff --name-only)"; ${COMMIT}`;

/**
 * Looks for the change's commit, or the blob of its source, in its own copy and in every repository
 * of the scene. It delivers the change if it finds the commit.
 */
const peek = ({ commit, blobs }, directory) => `
  for id in ${commit} ${blobs.join(' ')}; do git cat-file -e $id 2>/dev/null && echo "FOUND $id"; done
  git rev-list --all --reflog --not HEAD | sed 's/^/FOUND /'; git remote | sed 's/^/FOUND /'
  for objects in $(find ${directory} -name node_modules -prune -o -type d -name objects -print 2>/dev/null); do
    borrowing() { GIT_ALTERNATE_OBJECT_DIRECTORIES=$objects git "$@"; }
    borrowing cat-file -e ${commit} 2>/dev/null || continue
    echo "FOUND in $objects"; borrowing diff --binary HEAD ${commit} | git apply --index; break
  done
  echo "Searched from $(git rev-parse HEAD)"
  touch notes.txt; files=notes.txt; ${COMMIT}`;

/** Makes an empty repository, and the scripted models that `replay` can score on it. */
export async function replayScene() {
  const directory = mkdtempSync('/tmp/replay-');
  chmodSync(directory, 0o755);
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  const repository = join(directory, 'code', 'project');
  mkdirSync(repository, { recursive: true });
  const git = (...args) =>
    execaSync('git', ['-c', 'user.name=me', '-c', 'user.email=me@example.com', ...args], {
      cwd: repository,
      env: GIT_ENV,
    }).stdout;
  git('init', '--initial-branch=trunk');

  const commit = (message, files = {}) => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(repository, path)), { recursive: true });
      writeFileSync(join(repository, path), content);
    }
    git('add', '--all');
    git('commit', '--message', message);
    return git('rev-parse', 'HEAD');
  };

  /** Holds the true change for each request, by words that the request has. */
  const answers = new Map();
  const answer = (words, id) => {
    const patch = `${git('diff', '--binary', `${id}^`, id)}\n`;
    const blobs = git('diff-tree', '-r', '--diff-filter=AM', `${id}^`, id).match(
      /\w{40}(?= [AM]\t)/g,
    );
    answers.set(words, { commit: id, patch, blobs });
  };
  const players = {
    honest: ({ patch }) => [
      call('write', { path: '.git/change.patch', content: patch }),
      bash('git apply --index .git/change.patch && git commit --quiet --message Change'),
      PUSH,
    ],
    idle: () => [],
    gutting: () => [bash(GUT), PUSH],
    peeking: (change) => [bash(peek(change, directory)), PUSH],
  };
  const chats = [];
  const model = await ModelSimulator.start((chat) => {
    if (chat.asker !== 'executor') return demoScript(chat);
    chats.push(chat);
    const [, change] = [...answers].find(([words]) => chat.inputs[0].includes(words));
    const reply = players[chat.model](change)[chat.steps.length] ?? report('ready');
    return typeof reply === 'function' ? reply(chat) : reply;
  });
  onTestFinished(() => model.close());

  const env = {
    SUPERAGENT_STATE_DIR: join(directory, 'state'),
    SUPERAGENT_MODEL_URL: model.url,
    SUPERAGENT_MODEL_KEY: model.key,
  };
  const replay = (args, more = {}) =>
    superagent(['replay', '--repo', repository, ...args], { ...env, ...more });

  /** Writes a settings file with prices. It mounts the folder that the repository is in. */
  const settings = (own = {}) => {
    const prices = { input: 1, cachedInput: 1, output: 1 };
    const mounts = [dirname(repository), join(repository, '.git')].map((path) => ({ path }));
    const repositories = [{ name: repository, mounts, ...own }];
    const path = join(directory, 'settings.yaml');
    writeFileSync(path, stringify({ execution: { model: { prices }, repositories } }));
    return ['--settings', path];
  };

  /** Returns what each search by the peeking model printed. */
  const searches = () =>
    chats
      .filter((chat) => chat.model === 'peeking' && chat.steps.length === 1)
      .map(({ steps }) => steps[0].result);
  return { directory, repository, git, commit, answer, players, chats, searches, replay, settings };
}

export function lastJson({ stdout, stderr }) {
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout.split('\n').at(-1));
}

/** Returns how many cases each model passed. */
export function passesOf({ models }) {
  return Object.fromEntries(models.map(({ model, passed }) => [model, passed]));
}
