import { z } from 'zod';
import { tool, type Tool } from '#agent';
import { words } from '#contracts';
import { STAGE_LABELS } from '#domain';
import type { ToolContext } from '../executor/tools/tool-context.js';
import { fence } from '../session/fence.js';
import { pageBytes } from '../session/fitting.js';
import { PAGING, showPage } from '../session/paging.js';
import { readableLink } from './linked-work.js';

/** Reads from the host's mirror, so no sandbox is given another repository, or another's directory. */
export function linkedReadTool(context: ToolContext): Tool {
  return tool({
    name: 'linked_read',
    description:
      'Read what a linked Ticket has pushed in its repository: the diff, or with path, a file or a folder on its branch.',
    parameters: z.object({
      repository: words,
      path: z.string().optional().describe('"." is the top folder.'),
      page: PAGING.page,
    }),
    run: async ({ repository: named, path, page = 1 }, { signal }) => {
      const other = await readableLink(context, named);
      const { repository, stage, outcome } = other;
      const { remote, defaultBranch } = await context.platforms
        .forge(repository)
        .repository(repository);
      const { mirror } = context.origins.of(repository);
      const refs = await mirror.update(remote, [], signal);
      const existing = (name: string | undefined): string | undefined =>
        name && refs.has(`refs/heads/${name}`) ? name : undefined;
      const base = existing(other.remote?.base) ?? defaultBranch;
      const branch = existing(other.remote?.branch ?? other.branch);
      const status = `Its Ticket is ${stage ? `open (${STAGE_LABELS[stage]})` : String(outcome)}.`;
      const show = (heading: string, text: string): string =>
        showPage(
          `${heading}\n${fence('file', { repository, branch: branch ?? base, name: path }, text)}`,
          page,
          pageBytes(context.model),
        );

      if (path !== undefined) {
        const text = await mirror.show(branch ?? base, path.replace(/^\.?\/|^\.$/, ''), signal);
        if (text === null)
          throw new Error(
            `There is no ${path}, or it is too large. Read its folder to see what is there.`,
          );
        return show(status, text);
      }
      if (!branch)
        return `${status} It has no branch on the remote. With path, you can read ${base}.`;
      const range = `refs/heads/${base}...refs/heads/${branch}`;
      const diff = await mirror.git(['diff', '--no-ext-diff', '--no-textconv', range], { signal });
      return show(`${status} This is its change to ${base}.`, diff);
    },
  });
}
