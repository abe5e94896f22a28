import { createHash, randomUUID } from 'node:crypto';
import { z } from 'zod';

const content = z
  .union([z.string(), z.array(z.looseObject({ type: z.string(), text: z.string().optional() }))])
  .nullish();

const toolCall = z.object({
  id: z.string(),
  function: z.object({ name: z.string(), arguments: z.string() }),
});

export const chatRequest = z.object({
  model: z.string(),
  stream: z.literal(true),
  tools: z
    .array(
      z.object({
        function: z.object({
          name: z.string(),
          parameters: z.looseObject({ type: z.literal('object') }),
        }),
      }),
    )
    .default([]),
  messages: z.array(
    z.object({
      role: z.enum(['system', 'user', 'assistant', 'tool']),
      content,
      reasoning_content: z.string().optional(),
      tool_calls: z.array(toolCall).default([]),
      tool_call_id: z.string().optional(),
    }),
  ),
});

type Wire = Omit<z.infer<typeof chatRequest>, 'stream'>;
export type WireMessage = Wire['messages'][number];

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
  /** Sent in place of the input, as it is. It need not be JSON. */
  json?: string;
}

export interface Failure {
  status: number;
  message: string;
}

export interface Reply {
  text?: string;
  calls?: ToolCall[];
  /** An HTTP error instead of a reply. */
  error?: Failure;
  /** The stream stops short of its ending: cleanly, or with the connection broken. */
  cut?: 'closed' | 'reset';
}

export function call(tool: string, input: Record<string, unknown> = {}): Reply {
  return { calls: [{ tool, input }] };
}

/** One request to the model, in the terms that a script thinks in. */
export class Chat {
  readonly model: string;
  readonly tools: string[];
  readonly messages: (WireMessage & { text: string })[];
  readonly api: 'openai' | 'anthropic';
  /** The size of the whole request, as the provider counts it. */
  readonly tokens: number;
  /** As it came, with its keys in their order. */
  request: unknown;

  constructor({ model, tools, messages }: Wire, { api, tokens }: Pick<Chat, 'api' | 'tokens'>) {
    this.api = api;
    this.tokens = tokens;
    this.model = model;
    this.tools = tools.map((tool) => tool.function.name);
    this.messages = messages.map((message) => ({
      ...message,
      text: Array.isArray(message.content)
        ? message.content.map(({ text }) => text ?? '').join('')
        : (message.content ?? ''),
    }));
  }

  get asker(): 'router' | 'executor' | 'subagent' | 'summariser' | 'probe' {
    if (this.tools.length === 0)
      return this.instructions === 'This is a health check.' ? 'probe' : 'summariser';
    if (this.tools.includes('route')) return 'router';
    return this.tools.includes('report') ? 'executor' : 'subagent';
  }

  get instructions(): string {
    return this.messages[0]?.text ?? '';
  }

  /** All that the host has added to the conversation. */
  get inputs(): string[] {
    return this.messages.filter(({ role }) => role === 'user').map(({ text }) => text);
  }

  /** What the host has added since the model last replied. */
  get news(): string {
    const since = this.messages.slice(
      this.messages.findLastIndex(({ role }) => role === 'assistant') + 1,
    );
    return since.flatMap(({ role, text }) => (role === 'user' ? [text] : [])).join('\n');
  }

  /** Every call so far with its result, oldest first. `at` is its place among the messages. */
  get steps(): (ToolCall & { result: string; at: number })[] {
    return this.messages.flatMap(({ tool_calls: calls }, at) =>
      calls.map(({ id, function: { name, arguments: input } }) => ({
        tool: name,
        input: JSON.parse(input) as Record<string, unknown>,
        result: this.messages.slice(at).find((message) => message.tool_call_id === id)?.text ?? '',
        at,
      })),
    );
  }

  /** It says which model made the call, since only that one can demand its reasoning back. */
  newCallId(): string {
    return this.callPrefix + randomUUID().slice(0, 8);
  }

  private get callPrefix(): string {
    return `call_${createHash('sha256').update(this.model).digest('hex').slice(0, 6)}`;
  }

  /** What a real provider would refuse this history for. */
  get defect(): string | null {
    let unanswered: string[] = [];
    for (const {
      role,
      tool_calls: calls,
      tool_call_id: answers = '',
      reasoning_content: reasoning,
    } of this.messages) {
      if (role === 'tool' ? !unanswered.includes(answers) : unanswered.length > 0)
        return 'Each tool call must be followed by its result.';
      if (calls.some(({ id }) => id.startsWith(this.callPrefix)) && !reasoning)
        return 'The reasoning that led to a tool call must be passed back with it.';
      unanswered =
        role === 'tool' ? unanswered.filter((id) => id !== answers) : calls.map(({ id }) => id);
    }
    return unanswered.length > 0 || this.messages.at(-1)?.role === 'assistant'
      ? 'The last message must be from the user or a tool.'
      : null;
  }
}
