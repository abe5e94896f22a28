import { isDeepStrictEqual } from 'node:util';
import type { PullRequestThread } from '#contracts';
import {
  isKeptIn,
  lessonPhrases,
  lessonsBranch,
  lineOf,
  withLines,
  type Lesson,
  type LessonUpdate,
} from '#domain';
import type { Forge, Repository } from '#platforms';
import { branchesIn, RootInstructions, type Mirror, type Signing } from '#workspace';

/** The forge is read again this many times at most, if people keep changing the pull request. */
const MAX_PASSES = 8;
const MESSAGE = 'Add lessons to the instructions\n';

export interface OfferParts {
  repository: string;
  forge: Forge;
  details: Repository;
  mirror: Mirror;
  signing: Signing;
  /** With this off, it only records what has become of earlier lessons. */
  isEnabled: boolean;
  read: () => Promise<Lesson[]>;
  store: (updates: LessonUpdate[]) => Promise<void>;
  /** This is called before a lesson is recorded as offered, so it may be called twice. */
  askForReview: (lesson: Lesson, pull: PullRequestThread) => Promise<void>;
  signal: AbortSignal;
}

/** A round is the lessons of one branch, with how that stands on the forge. */
interface Round {
  branch: string;
  lessons: Lesson[];
  /** The file may also hold the lines of earlier rounds, which can cite the same teacher. */
  all: Lesson[];
  pull: PullRequestThread | null;
  /** This is null if the branch does not exist. */
  tip: string | null;
  base: string;
}

/**
 * Brings one repository's rolling pull request up to date. The forge is the truth: each pass reads it
 * afresh and takes the next step, so it is safe to stop anywhere and start again.
 */
export class Offer {
  constructor(private readonly parts: OfferParts) {}

  async run(): Promise<void> {
    for (let pass = 0; pass < MAX_PASSES; pass += 1) if (await this.step()) return;
    throw new Error(`The pull request of lessons in ${this.parts.repository} keeps changing.`);
  }

  /** Returns true once there is nothing left to do. */
  private async step(): Promise<boolean> {
    const { read, isEnabled } = this.parts;
    const all = await read();
    const waiting = isEnabled ? all.filter(({ state }) => state === 'waiting') : [];
    const latest = all.findLast(({ branch }) => branch)?.branch;
    const round = latest ? await this.readRound(latest, all) : null;
    const isOpen = round !== null && !(await this.isOver(round));
    if (round && !isOpen && (await this.record(round.lessons, await this.fatesIn(round))))
      return false;

    const unplaced = waiting.filter(({ branch }) => !branch);
    if (unplaced.length > 0) {
      const branch = isOpen ? round.branch : await this.freeBranch(all);
      await this.record(
        unplaced,
        unplaced.map(({ id }) => ({ id, state: 'waiting', branch, pullRequestUrl: null })),
      );
      return false;
    }
    return !isOpen || this.extend(round, waiting);
  }

  /** The pull request is read first, so that the mirror has whatever it says was merged. */
  private async readRound(branch: string, all: Lesson[]): Promise<Round> {
    const { repository, forge, details, mirror, signal } = this.parts;
    const pulls = (await forge.pulls?.readFrom(repository, branch)) ?? [];
    const pull = pulls.find(({ pullRequest }) => pullRequest.state === 'open') ?? pulls[0] ?? null;
    const branches = branchesIn(await mirror.update(details.remote, [], signal));
    const base =
      branches.get(pull?.pullRequest.baseBranch ?? '') ?? branches.get(details.defaultBranch);
    if (!base)
      throw new Error(`${repository} has no branch ${details.defaultBranch} to add lessons to.`);
    const lessons = all.filter((lesson) => lesson.branch === branch);
    return { branch, lessons, all, pull, tip: branches.get(branch) ?? null, base };
  }

  /** Where there are no pull requests, a round ends when its branch is merged or deleted. */
  private async isOver({ lessons, pull, tip, base }: Round): Promise<boolean> {
    const { mirror, signal } = this.parts;
    if (pull) return pull.pullRequest.state !== 'open';
    if (lessons.every(({ state }) => state === 'waiting')) return false;
    return !tip || (await mirror.git(['rev-list', '-n1', tip, `^${base}`], { signal })) === '';
  }

  /** A lesson that came too late for its pull request goes into the next. */
  private async fatesIn({ branch, lessons, all, pull, base }: Round): Promise<LessonUpdate[]> {
    const { mirror, details, signal } = this.parts;
    const merged = (await RootInstructions.read(mirror, base, signal)).bytes.toString();
    const [head] = pull
      ? await mirror.find(details.remote, [pull.pullRequest.headCommit], signal)
      : [];
    const proposed = await RootInstructions.read(mirror, head ?? base, signal);
    const updates: LessonUpdate[] = [];
    for (const lesson of lessons) {
      const { id } = lesson;
      const state = isKeptIn(merged, lesson, all) ? 'merged' : 'declined';
      const isLate =
        lesson.state === 'waiting' && !(await proposed.everHad(lineOf(lesson), signal));
      updates.push(
        isLate
          ? { id, state: 'waiting', branch: null, pullRequestUrl: null }
          : { id, state, branch, pullRequestUrl: pull?.url ?? lesson.pullRequestUrl },
      );
    }
    return updates;
  }

  /** Adds the waiting lessons on top of whatever people have pushed. Returns false if the forge has moved on. */
  private async extend(round: Round, waiting: Lesson[]): Promise<boolean> {
    const { mirror, askForReview, signal } = this.parts;
    const { branch, lessons, all, tip, base } = round;
    // It was merged or closed between the two reads, and its branch must not be made again.
    if (round.pull && !tip) return false;
    const file = await RootInstructions.read(mirror, tip ?? base, signal);
    const added: string[] = [];
    for (const line of waiting.map(lineOf))
      if (!(await file.everHad(line, signal))) added.push(line);
    if (added.length > 0 && !(await this.push(round, file, added))) return false;

    const pull = waiting[0] ? await this.ensureOpen(branch, waiting[0].language) : round.pull;
    if (pull && pull.pullRequest.state !== 'open') return false;
    if (pull) for (const lesson of waiting) await askForReview(lesson, pull);
    const text = [file.bytes.toString(), ...added].join('\n');
    const offered = lessons.filter(
      (lesson) => lesson.state !== 'waiting' || waiting.includes(lesson),
    );
    await this.record(
      offered,
      offered.map((lesson) => ({
        id: lesson.id,
        state: isKeptIn(text, lesson, all) ? 'offered' : 'declined',
        branch,
        pullRequestUrl: pull?.url ?? null,
      })),
    );
    return true;
  }

  private async push(
    { branch, tip }: Round,
    file: RootInstructions,
    lines: string[],
  ): Promise<boolean> {
    const { repository, forge, details, mirror, signing, signal } = this.parts;
    // Latin-1 maps each byte to one character, so the rest of the file stays as it is, whatever it holds.
    const encoded = lines.map((line) => Buffer.from(line).toString('latin1'));
    const bytes = Buffer.from(withLines(file.bytes.toString('latin1'), encoded), 'latin1');
    const commit = await file.rewrite(bytes, { message: MESSAGE, signing }, signal);
    // An approval of the earlier lines must not merge these unseen.
    if (tip) await forge.pulls?.ensureNoAutoMerge(repository, branch);
    return mirror.push(details.remote, { commit, branch, expected: tip }, signal);
  }

  private async ensureOpen(branch: string, language: string): Promise<PullRequestThread | null> {
    const { repository, forge, details, signal } = this.parts;
    const { title, body } = lessonPhrases(language);
    const draft = { repository, branch, base: details.defaultBranch, title, body };
    signal.throwIfAborted();
    return (
      (await forge.pulls?.ensureOpen({ ...draft, wasDeliveredBy: () => Promise.resolve(true) })) ??
      null
    );
  }

  /** A name is never used twice, so that a branch has only one pull request. */
  private async freeBranch(all: Lesson[]): Promise<string> {
    const { repository, forge, details, mirror, signal } = this.parts;
    const existing = await mirror.branches(details.remote, signal);
    for (let attempt = 1; ; attempt += 1) {
      const name = lessonsBranch(new Date(), attempt);
      if (existing.has(name) || all.some(({ branch }) => branch === name)) continue;
      if (!(await forge.pulls?.readFrom(repository, name))?.length) return name;
    }
  }

  /** Stores the updates that change something, and says whether there were any. */
  private async record(lessons: Lesson[], updates: LessonUpdate[]): Promise<boolean> {
    const isStored = (update: LessonUpdate): boolean =>
      lessons.some((lesson) => isDeepStrictEqual({ ...lesson }, { ...lesson, ...update }));
    const news = updates.filter((update) => !isStored(update));
    if (news.length > 0) await this.parts.store(news);
    return news.length > 0;
  }
}
