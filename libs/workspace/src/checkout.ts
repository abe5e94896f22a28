import type { Directory } from './directory.js';
import type { Mirror, Remote } from './mirror.js';
import { isObjectId, lines, LIST_REFS, parseMissing, parseRefs } from './refs.js';

const LARGEST_PUSH_MB = 256;
const LARGEST_SNAPSHOT_MB = 32;

const UNBUNDLE = `file=$(mktemp .git/incoming.XXXXXX); trap 'rm -f "$file"' EXIT
  cat >"$file"; git bundle unbundle "$file" >/dev/null`;

export interface CheckoutPlan {
  /** Asked afresh each time, since a credential may have expired. */
  remote: () => Promise<Remote>;
  branch: string;
  base: string;
  /** A ref outside the branches to start from, such as the head of a fork's pull request. */
  startRef: string | null;
  committer: { name: string; email: string };
}

/** Unpushed commits and uncommitted changes. The commit holds the working tree; its parent is HEAD. */
export interface Snapshot {
  commit: string;
  bundle: Buffer;
}

/** A Ticket's git repository. It has no remote: the mirror fills its `origin/` refs, and pushes for it. */
export class Checkout {
  constructor(
    private readonly directory: Directory,
    private readonly mirror: Mirror,
    private readonly plan: CheckoutPlan,
  ) {}

  async exists(signal: AbortSignal): Promise<boolean> {
    return (await this.text('[ ! -f .git/HEAD ] || echo yes', [], signal)) === 'yes';
  }

  /** Replaces whatever is in the directory. The branch goes on from the remote's, if that has it. */
  async create(signal: AbortSignal): Promise<void> {
    const { branch, base, startRef, committer } = this.plan;
    await this.text(
      `chmod -R u+w . 2>/dev/null || true
       find . -mindepth 1 -maxdepth 1 -exec rm -rf -- {} +
       git init --quiet --initial-branch=unborn; git config user.name "$1"; git config user.email "$2"`,
      [committer.name, committer.email],
      signal,
    );
    const fetched = await this.fetch(signal);
    const start = [startRef, `refs/heads/${branch}`, `refs/heads/${base}`]
      .map((ref) => ref && trackingRef(ref))
      .find((ref) => ref && fetched.has(ref));
    if (!start) throw new Error(`The repository has no branch ${base}. Push a first commit to it.`);
    await this.text('git checkout --quiet --no-track -B "$1" "$2"', [branch, start], signal);
  }

  /** Brings `origin/` and the tags up to date, and names them. The working tree is left alone. */
  async fetch(signal: AbortSignal): Promise<Set<string>> {
    const { remote, startRef, branch } = this.plan;
    return this.mirror.refreshed(
      await remote(),
      startRef ? [startRef] : [],
      signal,
      async (refs) => {
        const have = parseRefs(
          await this.text(
            'git for-each-ref "$1" refs/remotes/origin refs/tags',
            [LIST_REFS],
            signal,
          ),
        );
        const changed = [...refs].filter(([name, id]) => have.get(trackingRef(name)) !== id);
        const wanted = new Set([...refs.keys()].map(trackingRef));
        // Its own branch stays, deleted or not, as the record of what was pushed.
        const gone = [...have.keys()].filter(
          (name) =>
            name.startsWith('refs/remotes/') &&
            !wanted.has(name) &&
            name !== `refs/remotes/origin/${branch}`,
        );
        const feed = async (script: string, items: string[]): Promise<string> =>
          items.length > 0
            ? (await this.directory.script(script, { stdin: lines(items), signal })).toString()
            : '';

        const missing = parseMissing(
          await feed(
            'git cat-file --batch-check',
            changed.map(([, id]) => id),
          ),
        );
        if (missing.size > 0) {
          const names = changed.filter(([, id]) => missing.has(id)).map(([name]) => name);
          await this.mirror.bundle(names, [...have.values()], signal, (stdin) =>
            this.directory.script(UNBUNDLE, { stdin, signal }),
          );
        }
        await feed(
          'git update-ref --stdin',
          gone.map((name) => `delete ${name}`),
        );
        await feed(
          'git update-ref --stdin',
          changed.map(([name, id]) => `update ${trackingRef(name)} ${id}`),
        );
        return wanted;
      },
    );
  }

  /** Pushes HEAD to the branch. Null if the remote's has commits that HEAD lacks; those are fetched. */
  async push(signal: AbortSignal): Promise<string | null> {
    const { remote, branch } = this.plan;
    const head = await this.commitFrom('git rev-parse --verify "HEAD^{commit}"', signal);
    if ((await this.mirror.missing([head], signal)).size > 0) {
      // Cut against the base alone: the mirror is sure to have that.
      await this.mirror.unbundle(await this.bundle('HEAD', LARGEST_PUSH_MB, signal), signal);
    }
    if (!(await this.mirror.push(await remote(), head, branch, signal))) {
      await this.fetch(signal);
      return null;
    }
    await this.text('git update-ref "refs/remotes/origin/$1" "$2"', [branch, head], signal);
    return head;
  }

  async unpushedCommits(signal: AbortSignal): Promise<number> {
    return Number(await this.text('git rev-list --count HEAD --not --remotes=origin', [], signal));
  }

  /** Tracked files with changes that are in no commit, as `git status` lists them. */
  uncommittedChanges(signal: AbortSignal): Promise<string> {
    return this.text('git status --short --untracked-files=no', [], signal);
  }

  /** Touches neither the index nor the working tree. Ignored files are left out. */
  async snapshot(signal: AbortSignal): Promise<Snapshot> {
    const commit = await this.commitFrom(
      `export GIT_INDEX_FILE="$PWD/.git/checkpoint.index"; rm -f "$GIT_INDEX_FILE" "$GIT_INDEX_FILE.lock"
       [ ! -f .git/index ] || cp -p .git/index "$GIT_INDEX_FILE"
       git add --all; commit=$(git commit-tree --no-gpg-sign -p HEAD -m checkpoint "$(git write-tree)")
       git update-ref refs/superagent/checkpoint "$commit"; echo "$commit"`,
      signal,
    );
    return {
      commit,
      bundle: await this.bundle('refs/superagent/checkpoint', LARGEST_SNAPSHOT_MB, signal),
    };
  }

  async restore({ commit, bundle }: Snapshot, signal: AbortSignal): Promise<void> {
    await this.directory.script(UNBUNDLE, { stdin: bundle, signal });
    await this.text(
      'git checkout --quiet --force -B "$1" "$2^"; git read-tree -u --reset "$2"; git reset --quiet',
      [this.plan.branch, commit],
      signal,
    );
  }

  private bundle(ref: string, mostMb: number, signal: AbortSignal): Promise<Buffer> {
    return this.directory.script('git bundle create --quiet - "$1" "^refs/remotes/origin/$2"', {
      args: [ref, this.plan.base],
      mostMb,
      signal,
    });
  }

  private async commitFrom(script: string, signal: AbortSignal): Promise<string> {
    const commit = await this.text(script, [], signal);
    if (!isObjectId(commit)) throw new Error('Git in the directory did not name a commit.');
    return commit;
  }

  private async text(script: string, args: string[], signal: AbortSignal): Promise<string> {
    return (await this.directory.script(script, { args, signal })).toString().trimEnd();
  }
}

function trackingRef(ref: string): string {
  return ref.startsWith('refs/tags/')
    ? ref
    : ref.replace(/^refs\/(heads\/)?/, 'refs/remotes/origin/');
}
