import type { Settings, SourceMemory } from '#contracts';
import type { IncomingTrigger, Sender } from '#domain';
import type { Normalised, ThreadSnapshot } from '../contract/source.js';
import type { Activity, CheckedCommit, CommitEvent, ItemEvent } from './activity.js';
import type { Allowlist } from './allowlist.js';
import { Logs } from './ci/failures.js';
import { readBranchFailure, triggersOfHead, type CiContext } from './ci/triggers.js';
import { Names } from './names.js';
import type { PullSnapshot, RepositoryReader } from './repository-reader.js';
import type { ForgeSettings } from './settings.js';
import { itemThread } from './threads.js';
import { previewOf, type Place } from './triggers.js';

/** The parts of normalising that differ from one forge to another. */
export interface ForgeAdapter<Event extends ItemEvent> {
  settings: ForgeSettings;
  allowlist: Allowlist;
  loginPattern?: Place['loginPattern'];
  account: () => Promise<Sender>;
  readerOf: (repository: string) => RepositoryReader;
  /** Asks the forge for what an event leaves open, so that a webhook and a poll give the same Triggers. */
  resolve: (
    event: Event,
    place: Place,
    context: { settings: Settings; memory: SourceMemory },
  ) => Promise<IncomingTrigger[]>;
}

interface Context extends CiContext {
  agent: Sender;
  settings: Settings;
}

/** Turns a forge's stored events into Triggers. */
export class Normaliser<Event extends ItemEvent> {
  private readonly names: Names;
  private readonly logs = new Logs();

  constructor(private readonly forge: ForgeAdapter<Event>) {
    this.names = new Names(forge.readerOf);
  }

  async normalise(event: Event | CommitEvent, settings: Settings): Promise<Normalised> {
    const own = this.forge.settings;
    const { id, full_name: seenAs, default_branch: defaultBranch = '' } = event.repository;
    const agent = await this.forge.account();
    const name = await this.names.of(
      { id, name: own.nameOf(seenAs) },
      own.repositories(settings.sources),
    );
    const repo = this.forge.readerOf(name);
    const listened = own.listensTo(settings.sources, { repository: name });
    const known = {
      repo,
      agent,
      settings,
      logs: this.logs,
      ciSettings: own.sources.from(settings.sources),
    };
    if ('checked' in event) {
      const onDefault = event.checked.branches.includes(defaultBranch);
      return {
        listened,
        preview: null,
        complete: (memory) => this.readCommit(event.checked, onDefault, { ...known, memory }),
      };
    }

    const thread = itemThread(event.subject, { source: own.forge, id, name });
    const { label } = own.sources.from(settings.sources);
    const place = { thread, agent, label, loginPattern: this.forge.loginPattern };
    return {
      listened,
      preview: { thread, triggers: byOthers(previewOf(event.activity, place), agent) },
      edited: editIn(event.activity),
      complete: async (memory) => [await this.readItem(event, place, { ...known, memory })],
    };
  }

  private async readItem(event: Event, place: Place, context: Context): Promise<ThreadSnapshot> {
    const { repo, agent, memory } = context;
    const { thread } = place;
    const { activity } = event;
    const triggers = await Promise.all(
      byOthers(await this.forge.resolve(event, place, context), agent).map(async (one) => ({
        ...one,
        listed: await this.isListed(one.sender, context),
      })),
    );
    const aboutItself = !('authored' in activity) || activity.authored.kind === 'opened';
    if (thread.kind === 'issue' || !(aboutItself || triggers.length > 0))
      return { thread, triggers, openedBy: null };

    const pull = await repo.readPull(thread.number);
    const watched = aboutItself ? await memory.watchedPulls(repo.name, 0) : [];
    const isFollowed = watched.some((one) => one.active && one.thread.id === thread.id);
    // What a person did must not wait for the quota that CI needs. A later poll reads the checks.
    if (isFollowed && (activity.type === 'changed' || (await repo.hasSpareQuota?.()) !== false))
      triggers.push(...(await triggersOfHead(context, pull)));
    return this.snapshotOf(pull, withEjectionsPlaced(triggers, pull), context);
  }

  /** The event only says where to look. The Triggers tell how each head stands now. */
  private async readCommit(
    { sha, branches }: CheckedCommit,
    onDefault: boolean,
    context: Context,
  ): Promise<ThreadSnapshot[]> {
    const { repo, settings, memory } = context;
    const snapshots: ThreadSnapshot[] = [];
    for (const { thread, active } of await memory.watchedPulls(repo.name, 0)) {
      const known = thread.pullRequest;
      const concerned = !known || known.headCommit === sha || branches.includes(known.headBranch);
      if (!active || !concerned) continue;
      const pull = await repo.readPull(thread.number);
      snapshots.push(await this.snapshotOf(pull, await triggersOfHead(context, pull), context));
    }
    const branch =
      onDefault && this.forge.settings.observesBranchCi(settings, repo.name)
        ? await readBranchFailure(context)
        : null;
    return branch ? [...snapshots, { ...branch, openedBy: null }] : snapshots;
  }

  private async snapshotOf(
    { thread }: PullSnapshot,
    triggers: IncomingTrigger[],
    context: Context,
  ): Promise<ThreadSnapshot> {
    const { author } = thread.pullRequest;
    if (author?.id === context.agent.id) return { thread, triggers, openedBy: 'agent' };
    const listed = author && (await this.isListed(author, context));
    return { thread, triggers, openedBy: listed ? 'listed' : 'unlisted' };
  }

  private isListed(sender: Sender, { repo, settings }: Context): Promise<boolean> {
    const { allowlist, settings: own } = this.forge;
    return allowlist.includes(sender, repo.name, own.policyIn(settings.policy, repo.name));
  }
}

/** A pull request leaves the merge queue when it is merged, too, and that is no ejection. */
function withEjectionsPlaced(
  triggers: IncomingTrigger[],
  { thread }: PullSnapshot,
): IncomingTrigger[] {
  const { state, headCommit: head } = thread.pullRequest;
  return triggers
    .filter(({ kind }) => kind !== 'dequeued' || state === 'open')
    .map((one) => (one.kind === 'dequeued' ? { ...one, detail: { head } } : one));
}

/** A text that a poll found may have been edited, even in the second that it was written. */
function editIn(activity: Activity): Normalised['edited'] {
  return activity.type === 'edited' || activity.type === 'found'
    ? { id: activity.authored.id, text: activity.authored.body }
    : undefined;
}

function byOthers(triggers: IncomingTrigger[], agent: Sender): IncomingTrigger[] {
  return triggers.filter(({ sender }) => sender.id !== agent.id);
}
