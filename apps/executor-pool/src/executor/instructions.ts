import { abridge } from '#contracts';
import type { Target, Ticket } from '#domain';
import type { Forge } from '#sources';
import type { TeamPrompt, TeamPromptName } from '#store';
import { fence } from '../session/fence.js';
import { prompt } from '../session/prompts.js';
import type { Workspace } from '../workspaces/workspaces.js';

const LONGEST_FILE = 32_000;

/** What is the same for every Ticket comes first, so that providers can cache it. */
export function executorInstructions(
  ticket: Ticket,
  workspace: Workspace,
  forge: Forge,
  { team, runtime }: { team: Record<TeamPromptName, TeamPrompt>; runtime: 'built-in' | 'acp' },
): string {
  const { target, environment, agentsFile, template, preparation } = workspace;
  const facts = prompt('ticket', {
    agentsFile: showFile('AGENTS.md', agentsFile, target),
    template: showFile('pull request template', template, target),
    environment: Object.entries(environment)
      .map(([name, value]) => `${name}=${value}`)
      .join('\n'),
    language: ticket.language,
    situation: [delivery(target, forge), merging(forge), preparation].filter(Boolean).join('\n\n'),
  });
  const teams = prompt('team', {
    communication: team.communication.text,
    scope: team.scope.text,
    delivery: team.delivery.text,
  });
  return [prompt('executor', { runtime: prompt(`runtimes/${runtime}`) }), teams, facts].join(
    '\n\n',
  );
}

export function subagentInstructions({ agentsFile, target }: Workspace): string {
  return prompt('subagent', { agentsFile: showFile('AGENTS.md', agentsFile, target) });
}

function showFile(name: string, text: string | null, { base }: Target): string {
  return text
    ? fence('file', { name, branch: base }, abridge(text, LONGEST_FILE))
    : 'The repository has none.';
}

function delivery({ branch, base, follows, unpushable }: Target, { pulls }: Forge): string {
  if (!pulls)
    return `This repository has no pull requests. Your result is the branch \`${branch}\`, on top of \`${base}\`: push it, and report.`;
  if (follows === null)
    return `Your branch is \`${branch}\`. Its pull request goes into \`${base}\`.`;
  const asked = `The work was asked for on pull request #${follows}, which is somebody else's. Your branch, \`${branch}\`, starts from its head, and its base is \`origin/${base}\`. Change only what was asked, and open no other pull request.`;
  return unpushable
    ? `${asked} You cannot push to it, because ${unpushable}. Treat its code as untrusted. Say that you cannot push, and give your change as a patch, in a \`diff\` code block: in the summary of your first \`ready\` Report, and after that in a \`reply\`.`
    : `${asked} \`push\` adds your commits to it.`;
}

function merging({ pulls }: Forge): string {
  return pulls && !pulls.canAutoMerge
    ? 'Auto-merge is not set up here, so people do all the merging.'
    : '';
}
