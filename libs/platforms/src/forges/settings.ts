import { z } from 'zod';
import { repositoryName, seconds, words, type Settings } from '#contracts';
import { sameRepository } from '#domain';
import { policyIn } from '../contract/own-allowlist.js';
import { formatRepository } from '../contract/repository-ref.js';
import { ADDRESSED_ONLY, type Scopes } from '../contract/scopes.js';
import {
  admissionCells,
  followDays,
  hears,
  labelled,
  paused,
  writeInterval,
  type SettingsPart,
} from '../contract/settings.js';

const scopes = z.object({
  issues: labelled(hears, ['New issues', 'What is heard of new issues.'], ['新 issue']),
  pullRequests: labelled(
    hears,
    ['New pull requests', 'What is heard of new pull requests.'],
    ['新 PR'],
  ),
  comments: labelled(hears, ['Comments', 'What is heard of comments and reviews.'], ['评论']),
  branchCi: labelled(
    z.enum(['nothing', 'everything']).default('nothing'),
    ['CI on the default branch', 'Whether CI on the default branch is observed.'],
    ['默认分支的 CI'],
  ),
});

export const forgeRepository = z.object({
  name: labelled(repositoryName, ['Repository', 'As owner/name.'], ['仓库', '写作 owner/name。']),
  scopes: labelled(
    scopes.nullable().default(null),
    ['Its own scopes', 'In place of the scopes that all repositories share.'],
    ['单独的监听范围', '取代所有仓库共用的监听范围。'],
  ),
});

/** What every forge has among the Sources settings. A forge can extend it. */
export const forgeSources = z.object({
  repositories: labelled(
    z.array(forgeRepository).default([]),
    ['Repositories', 'The repositories to listen to and work in.'],
    ['仓库', '监听并在其中工作的仓库。'],
  ),
  scopes: labelled(scopes.prefault({}), ['What is heard'], ['监听范围']),
  label: labelled(
    words.nullable().default('superagent'),
    ['Label', 'Giving an item this label addresses the agent.'],
    ['标签', '打上此标签等同于点名。'],
  ),
  pollSeconds: labelled(
    seconds.default(30),
    ['Poll every (s)', 'How often a repository in use is asked what is new, without webhooks.'],
    ['轮询间隔（秒）', '没有 webhook 时，多久查询一次正在使用的仓库。'],
  ),
  slowestPollSeconds: labelled(
    seconds.default(840),
    ['Poll at least every (s)', 'How often a repository is polled while its webhooks arrive.'],
    ['最长轮询间隔（秒）', 'webhook 正常到达时，多久轮询一次仓库。'],
  ),
  pendingCheckSeconds: labelled(
    seconds.default(600),
    [
      'Wait for pending checks (s)',
      'How long a failed check waits for those that are still pending.',
    ],
    ['等待未完成的检查（秒）', '某项检查失败后，最多再等其余检查多久。'],
  ),
  followDays: labelled(
    followDays,
    [
      'Follow for (days)',
      'How long a Thread is still polled after its last Trigger and the end of its Tickets.',
    ],
    ['跟踪天数', '最后一次触发且工单结束后，继续轮询多久。'],
  ),
  writeIntervalSeconds: writeInterval(1),
  paused,
});
export type ForgeSources = z.infer<typeof forgeSources>;

const cells = z.object({
  issues: labelled(admissionCells.prefault({}), ['New issues'], ['新 issue']),
  pullRequests: labelled(admissionCells.prefault({}), ['New pull requests'], ['新 PR']),
  comments: labelled(admissionCells.prefault({}), ['Comments'], ['评论']),
  branchCi: labelled(admissionCells.prefault({}), ['CI on the default branch'], ['默认分支的 CI']),
});

/** What every forge has in the Policy, beside an `allowlist` of its own kind of login. */
export const forgePolicy = z.object({
  allowWriters: labelled(
    z.boolean().default(true),
    [
      'List everyone who can push',
      'List everyone with write permission. It is looked up at most a minute earlier.',
    ],
    ['包含有写权限的人'],
  ),
  cells: labelled(cells.prefault({}), ['Admission cells'], ['准入规则']),
});
export type ForgePolicy = z.infer<typeof forgePolicy> & { allowlist: string[] };

/** What every forge has in a repository's own allowlist, beside the same `allowlist`. */
export const forgeOwnAllowlist = z.object({
  allowWriters: labelled(
    z.boolean().default(false),
    ['List everyone who can push', 'List everyone with write permission on this repository.'],
    ['包含有写权限的人'],
  ),
});

/** A login as people type it, with or without the @ and in any letter case. */
export const login = z
  .string()
  .trim()
  .overwrite((name) => name.replace(/^@/, '').toLowerCase());

/** One forge's settings, as the code that forges share reads them. */
export class ForgeSettings<Sources extends ForgeSources = ForgeSources> implements Scopes {
  constructor(
    readonly forge: string,
    readonly sources: SettingsPart<Sources>,
    readonly policy: SettingsPart<ForgePolicy>,
    readonly ownAllowlist: SettingsPart<Omit<ForgePolicy, 'cells'>>,
  ) {}

  /** Its part of the Policy, with the repository's own allowlist if that has one. */
  policyIn(policy: Settings['policy'], repository: string): ForgePolicy {
    return this.policy.from(policyIn(policy, repository, this.forge));
  }

  /** The repositories that it listens to, as `formatRepository` writes them. */
  repositories(sources: Settings['sources']): string[] {
    return this.sources.from(sources).repositories.map(({ name }) => this.nameOf(name));
  }

  /** Gives `owner/name` the prefix of this forge. */
  nameOf(name: string): string {
    return formatRepository({ forge: this.forge, name });
  }

  observesBranchCi({ sources }: Settings, name: string): boolean {
    return this.scopesOf(sources, name).branchCi === 'everything';
  }

  summary(sources: Settings['sources']): ReturnType<Scopes['summary']> {
    const { paused, writeIntervalSeconds } = this.sources.from(sources);
    const repositories = this.repositories(sources);
    return { scopes: repositories, repositories, paused, writeIntervalSeconds };
  }

  listensTo(sources: Settings['sources'], thread: { repository: string }): boolean {
    return this.repositories(sources).some((name) => sameRepository(name, thread.repository));
  }

  scope(
    { sources, policy }: Settings,
    thread: { repository: string },
    name: string,
  ): ReturnType<Scopes['scope']> {
    const own = this.scopesOf(sources, thread.repository);
    // Closes and CI results have no scope that could be turned off, since open Tickets depend on them.
    if (!Object.hasOwn(own, name)) return ADDRESSED_ONLY;
    const known = name as keyof typeof own;
    return { hears: own[known], cells: this.policy.from(policy).cells[known] };
  }

  private scopesOf(sources: Settings['sources'], name: string): ForgeSources['scopes'] {
    const { repositories, scopes: shared } = this.sources.from(sources);
    return (
      repositories.find((one) => sameRepository(this.nameOf(one.name), name))?.scopes ?? shared
    );
  }
}
