import { z } from 'zod';
import { tool, type Tool } from '#agent';
import { abridge, words } from '#contracts';
import { trustOf } from '#domain';
import { byId, readSettings, TABLES, triggersQuoting } from '#store';
import { fence, showConversation } from '../../session/fence.js';
import { readCi } from './ci.js';
import type { Kit } from './kit.js';

const LONGEST = 48_000;

export function sourceReadTool(kit: Kit): Tool {
  const { forge, ticket } = kit;
  return tool({
    name: 'source_read',
    description:
      'Read an issue or a pull request of this repository, with its comments and reviews; or a document or an attached file that a person linked; or, given nothing, the conversation where the work was asked for.',
    parameters: z.object({
      number: z.int32().positive().optional(),
      ci: z
        .boolean()
        .default(false)
        .describe("Read a pull request's checks and the logs of those that failed, instead."),
      link: words.optional().describe('A Feishu document or file, exactly as it was given.'),
    }),
    run: ({ number, ci, link }) => {
      if (link) return readLink(kit, link);
      if (!ci || !forge.pulls) return readThread(kit, number);
      if (!number) throw new Error("Give the pull request's number.");
      return readCi(forge.pulls, ticket.repository, number);
    },
  });
}

async function readThread({ db, platforms, forge, ticket }: Kit, number?: number): Promise<string> {
  const thread = number
    ? await platforms.source(forge.source).readThread(ticket.repository, number)
    : await byId(db, TABLES.thread, ticket.threadId);
  if (!thread)
    throw new Error(`${ticket.repository} has no issue or pull request #${String(number)}.`);
  const conversation = await platforms.source(thread.source).readConversation(thread);
  return conversation
    ? showConversation(thread, conversation, LONGEST)
    : 'There is nothing more than the messages that you were given.';
}

/** The app can read more than a Ticket may, so only a person's link opens anything. */
async function readLink({ db, platforms, ticket }: Kit, link: string): Promise<string> {
  const { policy } = await readSettings(db);
  const giving = (await triggersQuoting(db, ticket.id, link)).filter(
    ({ detail }) => detail.links?.some((given) => given.includes(link)) ?? true,
  );
  if (!giving.some((trigger) => trustOf(ticket, trigger, policy) === 'person'))
    throw new Error("No person has given that link in this Ticket's threads. Ask for it.");
  for (const [, source] of platforms.sources) {
    const text = await source.readLink?.(link);
    if (typeof text === 'string') return fence('file', { name: link }, abridge(text, LONGEST));
  }
  throw new Error('That is no document or file of a platform that the host is connected to.');
}
