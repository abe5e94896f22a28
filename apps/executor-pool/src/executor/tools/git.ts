import { z } from 'zod';
import { tool, type Tool } from '#agent';
import { requireEpoch, type Kit } from './kit.js';

export function gitTools(kit: Kit): Tool[] {
  const { checkout, target } = kit.workspace;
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
      run: async (_input, { signal }) => {
        if (target.unpushable)
          throw new Error(
            `You cannot push, because ${target.unpushable}. Give your change as a patch instead.`,
          );
        await requireEpoch(kit);
        const commit = await checkout.push(signal);
        if (commit) return `Pushed ${commit.slice(0, 12)} to ${target.branch}.`;
        throw new Error(
          `origin/${target.branch} has commits that HEAD lacks, and is now fetched. Merge it, test, and push again.`,
        );
      },
    }),
  ];
}
