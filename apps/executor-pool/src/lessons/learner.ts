import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { z } from 'zod';
import { tool } from '#agent';
import { abridge, lessonTexts, repositorySettings, words } from '#contracts';
import type { Thread, Trigger } from '#domain';
import type { Done, EffectRun } from '#effects';
import { listensTo, Platforms } from '#platforms';
import { CommandClient } from '#queues';
import { byId, lessonsOf, readSettings, TABLES, unlearntRemarks } from '#store';
import { instructionPaths, readInstructions } from '#workspace';
import { RouterRuns } from '../router/router-runs.js';
import { fence, showTrigger } from '../session/fence.js';
import { pageBytes } from '../session/fitting.js';
import { prompt } from '../session/prompts.js';
import { Origins } from '../workspaces/origins.js';
import { rethrowAsOutage } from './outage.js';

const MAX_REMARKS = 50;

const parameters = z.object({
  taught: z
    .array(z.object({ id: words.describe('The id of the <message>.'), lessons: lessonTexts }))
    .max(5),
});

/** Reads the review of a merged pull request for corrections that will apply again. */
@Injectable()
export class Learner {
  constructor(
    private readonly database: DataSource,
    private readonly routerRuns: RouterRuns,
    private readonly commands: CommandClient,
    private readonly platforms: Platforms,
    private readonly origins: Origins,
  ) {}

  async learn(run: EffectRun<'learn'>): Promise<Done> {
    const db = this.database.manager;
    const { ticketId, threadId } = run.effect.payload;
    const [thread, settings] = [await byId(db, TABLES.thread, threadId), await readSettings(db)];
    const { repository } = thread;
    if (!listensTo(settings, repository) || !repositorySettings(settings, repository).lessons)
      return {};
    const remarks = (await unlearntRemarks(db, thread)).slice(-MAX_REMARKS);
    if (remarks.length === 0) return {};
    const known = await this.known(repository, run.signal);

    const conclude = tool({
      name: 'lessons',
      description:
        'Give the lessons, by the message that teaches them. An empty list is a good result.',
      parameters,
      run: async ({ taught }, { key, signal }) => {
        if (taught.some(({ id }) => !remarks.some((remark) => remark.id === id)))
          throw new Error('Cite only the messages that you were given.');
        if (new Set(taught.map(({ id }) => id)).size < taught.length)
          throw new Error("Give all of one message's lessons together.");
        for (const { id: triggerId, lessons } of taught) {
          const call = { key: `${run.claim} ${key} ${triggerId}`, signal };
          await this.commands.send('lessons.teach', { ticketId, triggerId, lessons }, call);
        }
        return { text: 'Recorded.', endsTurn: true };
      },
    });
    await this.routerRuns.alone(run, prompt('lessons'), async ({ session, model, runTurn }) => {
      const text = brief(thread, remarks, known, pageBytes(model));
      await session.append({ role: 'input', weight: 'mandate', text, images: [] });
      await runTurn([conclude]);
    });
    return {};
  }

  /** Returns what needs no teaching: the instructions, and all that has been proposed for them. */
  private async known(repository: string, signal: AbortSignal): Promise<Known> {
    const { defaultBranch } = await this.platforms.forge(repository).repository(repository);
    await this.origins.update(repository, signal).catch(rethrowAsOutage);
    const files = await this.origins.filesAt(repository, `refs/heads/${defaultBranch}`);
    const root = await readInstructions(files, instructionPaths(files.paths).get('') ?? []);
    const lessons = await lessonsOf(this.database.manager, repository);
    return {
      instructions: root.files.map(({ text }) => text).join('\n\n'),
      proposed: lessons.map(({ text }) => `- ${text}`).join('\n'),
    };
  }
}

type Known = Record<'instructions' | 'proposed', string>;

function brief(thread: Thread, remarks: Trigger[], known: Known, bytes: number): string {
  const each = Math.floor(bytes / remarks.length);
  return [
    fence('file', { holds: "the repository's instructions" }, abridge(known.instructions, bytes)),
    fence('file', { holds: 'the lessons proposed so far' }, abridge(known.proposed, bytes)),
    ...remarks.map((one) =>
      showTrigger({ ...one, text: abridge(one.text, each) }, thread, { trust: 'person' }),
    ),
  ].join('\n\n');
}
