import type { Target } from '../branches/target.js';
import type { Ticket } from '../types/ticket.js';
import type { Trigger } from '../types/trigger.js';

/** Says how much of the team's own tools a Ticket may use. */
export interface ToolReach {
  /** Otherwise it gets only the servers that are marked as public. */
  privateServers: boolean;
  /** Otherwise it gets only the tools that their server marks as read-only. */
  writingTools: boolean;
}

/**
 * An outsider's request or a fork's code could have the model copy what a tool returns into a public
 * reply. A review changes nothing, here or elsewhere.
 */
export function toolReachOf(
  { kind }: Pick<Ticket, 'kind'>,
  request: Pick<Trigger, 'kind' | 'listed'>,
  { unpushable }: Pick<Target, 'unpushable'>,
): ToolReach {
  const isTeams = request.listed || request.kind === 'branch-ci';
  return { privateServers: isTeams && unpushable === null, writingTools: kind !== 'review' };
}
