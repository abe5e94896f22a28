// This is a minimal ACP agent, with no HTTP for MCP, no images and no sessions to load. It asks the
// model what to do, asks permission, and does that with one of the host's tools.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

function peer(input, output, handlers = {}) {
  const waiting = new Map();
  const send = (message) => output.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  createInterface(input).on('line', async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (!method) return waiting.get(id)(result);
    try {
      const answer = await handlers[method](params);
      if (id !== undefined) send({ id, result: answer });
    } catch (error) {
      send({ id, error: { code: -32603, message: error.message } });
    }
  });
  return {
    tell: (method, params) => send({ method, params }),
    ask: (method, params) =>
      new Promise((resolve) =>
        send({ id: waiting.set(waiting.size, resolve).size - 1, method, params }),
      ),
  };
}

const { OPENAI_BASE_URL, OPENAI_API_KEY } = process.env;
const tools = [{ function: { name: 'report', parameters: { type: 'object' } } }];
const sessionId = 'only';
let mcp;

async function think(content) {
  const reply = await fetch(`${OPENAI_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${OPENAI_API_KEY}` },
    body: JSON.stringify({
      model: 'dearest',
      stream: true,
      tools,
      messages: [{ role: 'user', content }],
    }),
  });
  if (!reply.ok) throw new Error((await reply.json()).error.message);
  const [name, ...pieces] = [...(await reply.text()).matchAll(/^data: (\{.*)$/gm)]
    .flatMap(([, chunk]) => JSON.parse(chunk).choices[0].delta.tool_calls ?? [])
    .flatMap((call) => [call.function.name ?? [], call.function.arguments].flat());
  return name && { name, arguments: JSON.parse(pieces.join('')) };
}

const host = peer(process.stdin, process.stdout, {
  initialize: () => ({ protocolVersion: 1 }),
  async 'session/new'({ mcpServers: [{ command, args, env }] }) {
    const server = spawn(command, args, { env: Object.fromEntries(env.map(Object.values)) });
    mcp = peer(server.stdout, server.stdin);
    const clientInfo = { name: 'plain', version: '1' };
    await mcp.ask('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
    writeFileSync('.git/environment.json', JSON.stringify(process.env));
    writeFileSync('.git/tools.json', JSON.stringify((await mcp.ask('tools/list', {})).tools));
    return { sessionId };
  },
  'session/cancel': () => writeFileSync('.git/cancelled', ''),
  async 'session/prompt'({ prompt }) {
    const update = (fields) => host.tell('session/update', { sessionId, update: fields });
    for (let call = await think(prompt); call; call = await think('Go on.')) {
      const toolCall = {
        toolCallId: crypto.randomUUID(),
        title: call.name,
        rawInput: call.arguments,
      };
      update({ sessionUpdate: 'tool_call', status: 'in_progress', ...toolCall });
      const options = ['reject_once', 'allow_once'].map((kind) => ({
        kind,
        name: kind,
        optionId: kind,
      }));
      const { outcome } = await host.ask('session/request_permission', {
        sessionId,
        toolCall,
        options,
      });
      if (outcome.optionId !== 'allow_once') throw new Error('It was not allowed.');
      if (call.name === 'die') process.kill(process.pid, 'SIGKILL');
      const { content, isError } = await mcp.ask('tools/call', call);
      update({
        sessionUpdate: 'tool_call_update',
        toolCallId: toolCall.toolCallId,
        status: isError ? 'failed' : 'completed',
        content: content.map((block) => ({ type: 'content', content: block })),
      });
    }
    return { stopReason: 'end_turn' };
  },
});
