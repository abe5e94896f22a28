import type { Tool } from '#agent';
import { rememberTool } from '../../lessons/remember-tool.js';
import { linkedReadTool } from '../../links/linked-read.js';
import { reviewerTools } from '../../reviews/reviewer.js';
import { autoMergeTool } from './auto-merge.js';
import { rerunTool } from './ci.js';
import { conversationTools } from './conversation.js';
import { gitTools } from './git.js';
import { pullRequestTool } from './pull-request.js';
import { reportTool } from './report.js';
import { resolveThreadsTool } from './resolve-threads.js';
import { skillTool } from './skill.js';
import { sourceSearchTool } from './source-search.js';
import type { ToolContext } from './tool-context.js';

/** Lists the tools that run outside the sandbox, which the team's own agent gets too. */
export function hostTools(context: ToolContext): Tool[] {
  const { pulls, reviews } = context.forge;
  const skills = context.workspace.guidance.skills.length > 0 ? [skillTool(context)] : [];
  if (context.ticket.kind === 'review')
    return [...skills, ...conversationTools(context), ...reviewerTools(context)];
  return [
    ...skills,
    ...gitTools(context),
    ...(pulls ? [pullRequestTool(context, pulls), sourceSearchTool(context, pulls)] : []),
    ...(pulls?.can.rerun ? [rerunTool(context, pulls)] : []),
    ...(pulls?.can.autoMerge ? [autoMergeTool(context, pulls)] : []),
    ...resolveThreadsTool(context, reviews),
    ...(context.ticket.mandate.linked ? [linkedReadTool(context)] : []),
    ...conversationTools(context),
    rememberTool(context),
    reportTool(context),
  ];
}
