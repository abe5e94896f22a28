import { randomUUID } from 'node:crypto';
import type { AgentCapabilities, McpServer as McpAddress } from '@agentclientprotocol/sdk';
import { createMcpHandler, McpServer, type CallToolResult } from '@modelcontextprotocol/server';
import type { Tool } from '#agent';
import { messageOf, type Secrets } from '#contracts';
import type { Gateway, Route } from './gateway.js';

const NAME = 'superagent';
const HEADERS = {
  'content-type': 'application/json',
  accept: 'application/json, text/event-stream',
};

/**
 * This script is for an agent that accepts MCP servers only as commands. It runs in the sandbox,
 * and posts each line to the gateway.
 */
const BRIDGE = String.raw`
  const headers = { ...${JSON.stringify(HEADERS)}, authorization: 'Bearer ' + process.env.TOKEN };
  require('node:readline').createInterface(process.stdin).on('line', async (body) => {
    const reply = await (await fetch(process.argv[1], { method: 'POST', headers, body })).text();
    for (const [, message] of reply.matchAll(/^(?:data: )?(\{.*)$/gm)) console.log(message);
  });`;

/**
 * Serves the host's tools. Each call gets a new key, because an agent's calls are never replayed.
 */
export function mcpRoute(tools: Tool[], secrets: Secrets, signal: AbortSignal): Route {
  const call = async (tool: Tool, input: unknown): Promise<string> => {
    signal.throwIfAborted();
    const result = await tool.run(input, { key: randomUUID(), signal });
    if (typeof result === 'string') return result;
    return result.endsTurn ? `${result.text} End your turn now.` : result.text;
  };
  const said = (text: string, isError = false): CallToolResult => ({
    content: [{ type: 'text', text: secrets.redact(text) }],
    isError,
  });

  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: NAME, version: '1' });
    for (const tool of tools) {
      const { name, description, parameters } = tool;
      // The tool must see the arguments that it does not know, to name them. A tool of the team's
      // has its schema in the metadata, which `loose` drops.
      const inputSchema = parameters.loose().meta({ ...parameters.meta() });
      server.registerTool(name, { description, inputSchema }, (input) =>
        call(tool, input).then(said, (error: unknown) => said(messageOf(error), true)),
      );
    }
    return server;
  });
  return (request) => handler.fetch(request);
}

export function mcpServerOf(
  { url, token }: Gateway,
  { mcpCapabilities }: AgentCapabilities,
): McpAddress {
  return mcpCapabilities?.http
    ? {
        type: 'http',
        name: NAME,
        url: `${url}/mcp`,
        headers: [{ name: 'Authorization', value: `Bearer ${token}` }],
      }
    : {
        name: NAME,
        command: process.execPath,
        args: ['--input-type=commonjs', '--eval', BRIDGE, `${url}/mcp`],
        env: [{ name: 'TOKEN', value: token }],
      };
}
