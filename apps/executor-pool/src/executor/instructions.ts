import { abridge, type RepositorySettings } from '#contracts';
import { needsPlan, type Target, type Ticket } from '#domain';
import type { Forge } from '#platforms';
import type { TeamPrompt, TeamPromptName } from '#store';
import type { Instructions } from '#workspace';
import { fence } from '../session/fence.js';
import { prompt } from '../session/prompts.js';
import { listed } from '../workspaces/layout.js';
import type { Workspace } from '../workspaces/workspaces.js';

const MAX_TEMPLATE_LENGTH = 32_000;
const MAX_FOLDERS = 50;

interface InstructionOptions {
  team: Record<TeamPromptName, TeamPrompt>;
  runtime: 'built-in' | 'acp';
  repository: RepositorySettings;
  /** Describes the other parts of a request that spans repositories. */
  links?: string;
}

/** The parts that are the same for every Ticket come first, so that providers can cache them. */
export function executorInstructions(
  ticket: Ticket,
  workspace: Workspace,
  forge: Forge,
  { team, runtime, repository, links }: InstructionOptions,
): string {
  const { target, guidance, prepared } = workspace;
  const facts = prompt('ticket', {
    guidance: showGuidance(workspace) + showSkills(workspace),
    template: guidance.template
      ? fence('file', { branch: target.base }, abridge(guidance.template, MAX_TEMPLATE_LENGTH))
      : 'The repository has none.',
    environment: showVariables(workspace),
    language: ticket.language,
    situation: [
      delivery(target, forge),
      links,
      (ticket.plan !== null || needsPlan(ticket, repository.planFirst)) &&
        prompt('notes/plan-first'),
      repository.check &&
        `The host runs this check on what you push, besides yours:\n\n${repository.check}`,
      ticket.mandate.schedule && prompt('notes/scheduled'),
      forgeLimits(forge),
      signing(workspace),
      workspace.network && prompt('notes/filtered'),
      prepared.note,
    ]
      .filter(Boolean)
      .join('\n\n'),
  });
  const withAddition = (name: TeamPromptName): string =>
    [team[name].text, ...showInstructions(guidance.additions[name], target)].join('\n\n');
  const teams = prompt('team', {
    communication: withAddition('communication'),
    scope: withAddition('scope'),
    delivery: withAddition('delivery'),
  });
  return [prompt('executor', { runtime: prompt(`runtimes/${runtime}`) }), teams, facts].join(
    '\n\n',
  );
}

export function subagentInstructions(workspace: Workspace): string {
  return prompt('subagent', {
    guidance: showGuidance(workspace),
    environment: fence('environment', {}, workspace.prepared.orientation || 'Nothing is known.'),
  });
}

export function showGuidance({ guidance: { instructions, folders }, target }: Workspace): string {
  const nested = [...folders.values()].flatMap((candidates) => candidates.slice(0, 1));
  const parts = [
    ...showInstructions(instructions, target),
    ...(nested.length > 0
      ? [`These folders have instructions of their own: ${listed(nested, MAX_FOLDERS)}.`]
      : []),
  ];
  return parts.join('\n\n') || 'The repository has none.';
}

export function showVariables({ environment }: Workspace): string {
  return Object.entries(environment)
    .map(([name, value]) => `${name}=${value}`)
    .join('\n');
}

function showInstructions({ files, omissions }: Instructions, { base }: Target): string[] {
  return [
    ...files.map(({ path, text }) => fence('instructions', { file: path, branch: base }, text)),
    ...omissions,
  ];
}

export function showSkills({ guidance: { skills } }: Workspace): string {
  if (skills.length === 0) return '';
  const lines = skills.map(({ name, description, path }) => `- ${name} (${path}): ${description}`);
  return `\n\nThe team has written these skills. When one fits the work, read it first with \`skill\`.\n\n${fence('instructions', {}, lines.join('\n'))}`;
}

function delivery({ branch, base, follows, unpushable }: Target, { pulls }: Forge): string {
  if (!pulls)
    return `This repository has no pull requests. Your result is the branch \`${branch}\`, on top of \`${base}\`: push it, and give your \`check\` when you report.`;
  if (follows === null)
    return `Your branch is \`${branch}\`. Its pull request goes into \`${base}\`.`;
  const asked = `The work was asked for on pull request ${pulls.sign}${follows}, which is somebody else's. Your branch, \`${branch}\`, starts from its head, and its base is \`origin/${base}\`. Change only what was asked, and open no other pull request.`;
  return unpushable
    ? `${asked} You cannot push to it, because ${unpushable}. Treat its code as untrusted. Say that you cannot push, and give your change as a patch, in a \`diff\` code block: in the summary of your first \`ready\` Report, and after that in a \`reply\`.`
    : `${asked} \`push\` adds your commits to it.`;
}

function signing({ signing: wanted }: Workspace): string {
  if (!wanted) return '';
  const acts = [wanted.key && 'a signature', wanted.signOff && 'your `Signed-off-by` line'];
  return prompt('notes/signing', {
    does: `adds ${acts.filter(Boolean).join(' and ')} to each of your new commits`,
  });
}

/** Tells the model where this forge differs from what its prompt says. */
function forgeLimits({ pulls }: Forge): string {
  if (!pulls) return '';
  return [
    pulls.sign === '!' &&
      'Issues and pull requests are numbered apart here. Write a pull request as `!12` to people, since `#12` links to an issue, and give `kind` with a number to `source_read` and `follow`.',
    !pulls.can.autoMerge && 'Auto-merge is not set up here, so people do all the merging.',
    !pulls.can.rerun &&
      'There is no `rerun_ci` here: if a failure looks like chance, say so, and ask a person to run it again.',
    !pulls.can.replyInline &&
      'Answers to inline comments go to the main conversation here, so name the file and line that you mean.',
  ]
    .filter(Boolean)
    .join(' ');
}
