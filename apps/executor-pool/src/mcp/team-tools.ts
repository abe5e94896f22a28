import type { Tool as ServerTool } from '@modelcontextprotocol/client';
import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Tool } from '#agent';
import { abridge, messageOf, repositorySettings, Secrets, type Settings } from '#contracts';
import { toolReachOf } from '#domain';
import { Logger } from '#service';
import { byId, TABLES } from '#store';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';
import { requireEpoch, type ToolContext } from '../executor/tools/tool-context.js';
import { cutTo, sizeOf } from '../session/blocks.js';
import { fence } from '../session/fence.js';
import { pageBytes } from '../session/fitting.js';
import { prompt } from '../session/prompts.js';
import { isAllowed, MAX_TOOLS, offerOf, type Offer } from './offer.js';
import { textOfResult } from './results.js';
import { serversOf, type McpServer } from './server.js';

/** A server that could not be listed is left alone for this many times as long as that took. */
const REST_FACTOR = 10;

/** Holds a Ticket's tools for one turn. Disposing of it stops the servers that were called. */
export interface Toolset extends AsyncDisposable {
  tools: Tool[];
  /** These tell the Executor what it lacks. */
  notes: string[];
}

const NO_TOOLS: Toolset = { tools: [], notes: [], [Symbol.asyncDispose]: () => Promise.resolve() };

interface Listing {
  /** These are the allowed tools. It is null if the server has never answered. */
  tools: ServerTool[] | null;
  /** The first launch after this time asks the server again. */
  until: number;
}

/**
 * Gives Executors the tools of their repository's MCP servers. A Ticket keeps each list from turn to
 * turn, so a wake-up waits for no server, and the provider's cache holds while one is down.
 */
@Injectable()
export class TeamTools {
  private readonly listings = new LRUCache<string, Listing>({ max: 500 });

  constructor(
    @Inject(POOL_CONFIG) private readonly config: ExecutorPoolConfig,
    private readonly secrets: Secrets,
    private readonly log: Logger,
  ) {}

  async open(context: ToolContext, settings: Settings, signal: AbortSignal): Promise<Toolset> {
    const { db, ticket, workspace, model } = context;
    const parts = { ...workspace, settings, env: this.config.env, secrets: this.secrets };
    const all = serversOf(repositorySettings(settings, ticket.repository).mcpServers, parts);
    if (all.length === 0) return NO_TOOLS;
    const request = await byId(db, TABLES.trigger, ticket.triggerId);
    const reach = toolReachOf(ticket, request, workspace.target);
    const servers = all.filter(
      ({ settings: own }) => own.allowedTools.length > 0 && (reach.privateServers || own.public),
    );
    const listed = await Promise.all(
      servers.map(async (server) => ({
        server,
        listing: await this.list(server, ticket.id, signal),
      })),
    );

    const tools = listed.flatMap(({ server, listing }) =>
      (listing.tools ?? [])
        .filter(({ annotations }) => reach.writingTools || annotations?.readOnlyHint)
        .map((tool) => toolOf(offerOf(server.name, tool), { server, listing, context })),
    );
    // One byte for each token of the context is about a quarter of it.
    let room = model.contextTokens;
    const fitting = tools
      .slice(0, MAX_TOOLS)
      .filter(
        (tool) => (room -= sizeOf(tool.description + JSON.stringify(tool.parameters.meta()))) >= 0,
      );
    const count = tools.length - fitting.length;
    return {
      tools: fitting,
      notes: [
        ...listed.flatMap(({ server, listing }) =>
          listing.tools ? [] : prompt('notes/mcp-unavailable', { server: server.name }),
        ),
        ...(count > 0 ? [prompt('notes/mcp-too-many', { count })] : []),
      ],
      async [Symbol.asyncDispose]() {
        await Promise.all(servers.map((server) => server[Symbol.asyncDispose]()));
      },
    };
  }

  private async list(server: McpServer, ticketId: number, signal: AbortSignal): Promise<Listing> {
    const key = JSON.stringify([ticketId, server.name, server.settings]);
    const listing = this.listings.get(key) ?? { tools: null, until: 0 };
    const started = Date.now();
    if (started < listing.until) return listing;
    try {
      const tools = await server.listTools(signal);
      listing.tools = tools.filter((tool) => isAllowed(server.settings, tool));
      listing.until = Infinity;
    } catch (error) {
      signal.throwIfAborted();
      const cause = abridge(this.secrets.redact(messageOf(error)), 2000);
      this.log.warn(
        { cause, ticketId, server: server.name },
        'An MCP server did not list its tools',
      );
      listing.until = Date.now() + (Date.now() - started) * REST_FACTOR;
    }
    this.listings.set(key, listing);
    return listing;
  }
}

function toolOf(
  { name, description, schema, argumentNames, original }: Offer,
  { server, listing, context }: { server: McpServer; listing: Listing; context: ToolContext },
): Tool {
  // Secrets go before the cut, which could leave half of one that would not be recognised.
  const show = (text: string): string =>
    fence(
      'tool',
      { server: server.name, name: original.name, trust: 'untrusted' },
      cutTo(context.secrets.redact(text), pageBytes(context.model), 'Ask for less to see them'),
    );
  return {
    name,
    description,
    // The server checks the arguments. The metadata is what the model sees of them.
    parameters: z.looseObject({}).meta({ ...schema }),
    async run(input, { signal }) {
      await requireEpoch(context);
      const given = Object.entries(input as Record<string, unknown>).map(
        ([key, value]) => [argumentNames.get(key) ?? key, value] as const,
      );
      try {
        const result = await server.callTool(original, Object.fromEntries(given), signal);
        if (result.isError) throw new Error(textOfResult(result));
        return show(textOfResult(result));
      } catch (error) {
        signal.throwIfAborted();
        // The server may have changed its tools, so the next turn asks for them again.
        listing.until = 0;
        throw new Error(`The call failed.\n${show(messageOf(error))}`, { cause: error });
      }
    },
  };
}
