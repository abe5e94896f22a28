import { z } from 'zod';
import { tool, type Tool } from '#agent';
import { lessonTexts, words } from '#contracts';
import type { ToolContext } from '../executor/tools/tool-context.js';
import { accepted } from '../session/accepted.js';

export function rememberTool({ commands, ticket }: ToolContext): Tool {
  return tool({
    name: 'remember',
    description:
      "Only when a person asks you to remember something for later work: have it proposed for the repository's instructions, in a pull request of its own. Do not edit that file for it.",
    parameters: z.object({
      id: words.describe('The id of their <message>.'),
      lessons: lessonTexts,
    }),
    run: async ({ id, lessons }, call) => {
      const body = { ticketId: ticket.id, epoch: ticket.epoch, triggerId: id, lessons };
      const { added, declined } = accepted(await commands.send('lessons.teach', body, call));
      return [
        added.length > 0
          ? 'It will be proposed, and holds once the team merges it.'
          : 'Nothing new will be proposed.',
        ...declined.map((text) => `The team has turned this down before: ${text}`),
        'Tell them so.',
      ].join('\n');
    },
  });
}
