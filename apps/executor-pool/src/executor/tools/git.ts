import { z } from 'zod';
import { tool, type Tool } from '#agent';
import { accepted } from '../../session/accepted.js';
import { requireEpoch, type Kit } from './kit.js';

export function gitTools(kit: Kit): Tool[] {
  const { commands, forge, ticket } = kit;
  const { checkout, target, allowWorkflowChanges } = kit.workspace;
  return [
    tool({
      name: 'fetch',
      description: 'Update the origin/ branches and the tags. Your working tree is not touched.',
      parameters: z.object({}),
      run: async (_input, { signal }) => {
        await checkout.fetch(signal);
        return 'Fetched.';
      },
    }),
    tool({
      name: 'push',
      description: "Push HEAD to this Ticket's branch. It is never forced.",
      parameters: z.object({}),
      run: async (_input, { key, signal }) => {
        if (target.unpushable)
          throw new Error(
            `You cannot push, because ${target.unpushable}. Give your change as a patch instead.`,
          );
        let withdrawal = '';
        const beforePush = async (commit: string): Promise<void> => {
          accepted(
            await commands.send(
              'ticket.pushing',
              { ticketId: ticket.id, epoch: ticket.epoch, commit },
              { key, signal },
            ),
          );
          // Otherwise commits that nobody has seen would be merged on an approval of earlier ones.
          if (await forge.pulls?.ensureNoAutoMerge(ticket.repository, target.branch))
            withdrawal = ' Auto-merge was withdrawn first.';
          await requireEpoch(kit);
        };
        const pushed = await checkout.push(
          { protectedPaths: allowWorkflowChanges ? [] : forge.workflowPaths, beforePush },
          signal,
        );
        switch (pushed.result) {
          case 'pushed':
            return `Pushed ${pushed.commit.slice(0, 12)} to ${target.branch}.${withdrawal}`;
          case 'behind':
            throw new Error(
              `origin/${target.branch} has commits that HEAD lacks, and is now fetched. Merge it, test, and push again.${withdrawal}`,
            );
          case 'protected':
            throw new Error(
              `The team does not let you change CI workflow files: ${pushed.files.join(', ')}. Undo that, and describe the change for a person to make.`,
            );
        }
      },
    }),
  ];
}
