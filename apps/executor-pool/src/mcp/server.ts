import type { CallToolResult, Tool as ServerTool } from '@modelcontextprotocol/client';
import pLimit from 'p-limit';
import type { McpServerSettings, Secrets, Settings } from '#contracts';
import { secretNamed } from '../workspaces/named-secrets.js';
import type { Connection } from './connection.js';
import { inOrder } from './offer.js';
import type { Surroundings } from './transports.js';

export interface ServerParts extends Omit<Surroundings, 'secretNamed'> {
  settings: Settings;
  env: NodeJS.ProcessEnv;
  /** Each secret that a server is sent is added to these. */
  secrets: Secrets;
}

/** Stands for one of a repository's MCP servers. It connects when it is called, and again after a failure. */
export class McpServer implements AsyncDisposable {
  /** Calls go one at a time, so that one which breaks the connection takes no other with it. */
  private readonly inTurn = pLimit(1);
  private connection: Connection | undefined;

  constructor(
    readonly name: string,
    readonly settings: McpServerSettings,
    private readonly parts: ServerParts,
  ) {}

  /** Lists every tool, allowed or not, and leaves nothing running. */
  async listTools(signal: AbortSignal): Promise<ServerTool[]> {
    await using connection = await this.connect();
    return inOrder(this.parts.secrets.redact(await connection.listTools(signal)));
  }

  callTool(
    tool: ServerTool,
    input: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    return this.inTurn(async () => {
      if (!this.connection || this.connection.isBroken) {
        await this.connection?.[Symbol.asyncDispose]();
        this.connection = await this.connect();
      }
      return this.connection.callTool(tool, input, signal);
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.inTurn(() => this.connection?.[Symbol.asyncDispose]());
  }

  private async connect(): Promise<Connection> {
    // This is imported lazily, so a team with no server spends no memory on the SDK.
    const { Connection } = await import('./connection.js');
    const { parts } = this;
    return new Connection(this.settings, {
      ...parts,
      secretNamed: (name) => {
        const value = secretNamed(name, `The MCP server ${this.name}`, parts).trim();
        // The variable may hold "Bearer …", of which a server might repeat only the token.
        for (const secret of [value, value.replace(/^\w+ +/, '')]) parts.secrets.add(secret);
        return value;
      },
    });
  }
}

/** Returns the servers that are not disabled, in the order of their names. */
export function serversOf(all: Record<string, McpServerSettings>, parts: ServerParts): McpServer[] {
  const enabled = Object.entries(all).filter(([, { disabled }]) => !disabled);
  return inOrder(enabled.map(([name, settings]) => new McpServer(name, settings, parts)));
}
