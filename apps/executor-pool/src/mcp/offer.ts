import { createHash } from 'node:crypto';
import { matchesGlob } from 'node:path';
import type { Tool as ServerTool } from '@modelcontextprotocol/client';
import { abridge, type McpServerSettings } from '#contracts';
import { portableSchema, type Schema } from './portable-schema.js';

/** OpenAI takes 128 tools in a request, and the Executor has its own. */
export const MAX_TOOLS = 100;
/** Providers take 64 characters, and an agent of the team's own puts up to 17 in front. */
const MAX_NAME_LENGTH = 47;
const MAX_DESCRIPTION_LENGTH = 2000;
/** Anthropic refuses an argument with any other name. */
const ARGUMENT_NAME = /^[\w.-]{1,64}$/;

/** Describes a server's tool in the form that a model is given. */
export interface Offer {
  name: string;
  description: string;
  schema: Schema;
  /** Maps each argument's name in `schema` to the server's name for it. */
  argumentNames: Map<string, string>;
  original: ServerTool;
}

export function isAllowed({ allowedTools }: McpServerSettings, { name }: ServerTool): boolean {
  return allowedTools.some((glob) => glob === name || matchesGlob(name, glob));
}

/** Sorts by code units, which no locale changes, and keeps one tool of each name. */
export function inOrder<Named extends { name: string }>(all: Named[]): Named[] {
  return [...new Map(all.map((one) => [one.name, one])).values()].sort((one, other) =>
    one.name < other.name ? -1 : 1,
  );
}

export function offerOf(server: string, original: ServerTool): Offer {
  const { properties = {}, required = [] } = portableSchema(original.inputSchema);
  const nameOf = (key: string): string => (ARGUMENT_NAME.test(key) ? key : respelt(key, key));
  const about = abridge(original.description ?? original.title ?? '', MAX_DESCRIPTION_LENGTH);
  return {
    name: toolName(server, original.name),
    description: `${original.name}, from the team's MCP server ${server}. ${about}`.trim(),
    schema: {
      type: 'object',
      properties: Object.fromEntries(
        Object.entries(properties).map(([key, field]) => [nameOf(key), field]),
      ),
      required: required.map(nameOf),
    },
    argumentNames: new Map(Object.keys(properties).map((key) => [nameOf(key), key])),
    original,
  };
}

/** A name depends on no other tool, so it stays the same when those come and go. */
function toolName(server: string, tool: string): string {
  const name = `mcp__${server}__${tool}`;
  const isPlain = /^[\w-]+$/.test(name) && name.length <= MAX_NAME_LENGTH && !/__|_$/.test(server);
  return isPlain ? name : respelt(`mcp__${server.slice(0, 12)}__${tool}`, `${server}\n${tool}`);
}

/** The digest of `identity` keeps apart two names that would otherwise become one. */
function respelt(name: string, identity: string): string {
  const digest = createHash('sha256').update(identity).digest('hex').slice(0, 6);
  return `${name.replace(/[^\w-]/g, '_').slice(0, MAX_NAME_LENGTH - 7)}_${digest}`;
}
