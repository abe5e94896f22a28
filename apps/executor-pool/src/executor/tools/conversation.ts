import { z } from 'zod';
import { tool, type Tool } from '#agent';
import { words } from '#contracts';
import { accepted } from '../../session/accepted.js';
import { showConversation } from '../../session/fence.js';
import type { Kit } from './kit.js';

export function conversationTools({ commands, platforms, forge, ticket }: Kit): Tool[] {
  return [
    tool({
      name: 'source_read',
      description:
        'Read an issue or a pull request of this repository, with its comments and reviews.',
      parameters: z.object({ number: z.int32().positive() }),
      run: async ({ number }) => {
        const conversation = await platforms
          .source(forge.source)
          .readConversation(ticket.repository, number);
        if (!conversation) throw new Error('This repository has no issues or pull requests.');
        return showConversation(number, conversation, 48_000);
      },
    }),
    tool({
      name: 'reply',
      description: "Answer a person's message, in the place where they wrote it.",
      parameters: z.object({ to: words.describe('The id of their <message>.'), text: words }),
      run: async ({ to, text }, call) => {
        accepted(
          await commands.send(
            'ticket.reply',
            { ticketId: ticket.id, epoch: ticket.epoch, triggerId: to, text },
            call,
          ),
        );
        return 'It will be posted.';
      },
    }),
    tool({
      name: 'handback',
      description:
        "Give up a person's message that asks for work beyond your Mandate. It is then judged as a new request, and they are answered from there.",
      parameters: z.object({ id: words.describe('The id of their <message>.') }),
      run: async ({ id }, call) => {
        accepted(
          await commands.send(
            'ticket.hand-back',
            { ticketId: ticket.id, epoch: ticket.epoch, triggerId: id },
            call,
          ),
        );
        return 'Handed back. Do not reply to it.';
      },
    }),
  ];
}
