import { abridge, CheckWarning, messageOf, repositorySettings, type Check } from '#contracts';
import { isAllowed, MAX_TOOLS } from './offer.js';
import { serversOf, type McpServer, type ServerParts } from './server.js';

/**
 * Asks each of a repository's servers for its tools, as a Ticket would. It returns `doctor`'s checks
 * with their results decided, since the directory is gone by the time that they run.
 */
export async function mcpChecks(
  repository: string,
  parts: ServerParts,
  signal: AbortSignal,
): Promise<Check[]> {
  const servers = serversOf(repositorySettings(parts.settings, repository).mcpServers, parts);
  const checks: Check[] = [];
  const counted = { tools: 0 };
  for (const server of servers) {
    const { lines, warnings } = await examine(server, counted, signal).catch((error: unknown) => ({
      lines: [abridge(parts.secrets.redact(messageOf(error)), 2000)],
      warnings: ['Tickets will go on without it.'],
    }));
    const detail = [...lines, ...warnings].join('\n');
    checks.push({
      title: `MCP server ${server.name} of ${repository}`,
      run: () =>
        warnings.length > 0 ? Promise.reject(new CheckWarning(detail)) : Promise.resolve(detail),
    });
  }
  return checks;
}

async function examine(
  server: McpServer,
  counted: { tools: number },
  signal: AbortSignal,
): Promise<{ lines: string[]; warnings: string[] }> {
  const { settings } = server;
  const tools = await server.listTools(signal);
  const allowed = tools.filter((tool) => isAllowed(settings, tool));
  const unmatched = settings.allowedTools.filter(
    (glob) => !tools.some((tool) => isAllowed({ ...settings, allowedTools: [glob] }, tool)),
  );
  const named = (some: typeof tools): string =>
    some
      .map(({ name, annotations }) => (annotations?.readOnlyHint ? `${name} (read-only)` : name))
      .join(', ') || 'none';
  counted.tools += allowed.length;
  return {
    lines: [
      `Allowed: ${named(allowed)}`,
      `Not allowed: ${named(tools.filter((tool) => !allowed.includes(tool)))}`,
    ],
    warnings: [
      settings.allowedTools.length === 0 && 'Name in `allowedTools` those that the agent may call.',
      unmatched.length > 0 &&
        `\`allowedTools\` has ${unmatched.join(', ')}, which the server lacks.`,
      counted.tools > MAX_TOOLS &&
        `A Ticket gets only the first ${MAX_TOOLS} tools of its repository's servers. Allow fewer.`,
    ].filter((warning) => warning !== false),
  };
}
