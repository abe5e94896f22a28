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
  /** This is sent verbatim instead of the input. It need not be JSON. */
  json?: string;
}

export interface Failure {
  status: number;
  message: string;
  headers?: Record<string, string>;
}

export interface Reply {
  text?: string;
  calls?: ToolCall[];
  /** Responds with this HTTP error instead of a reply. */
  error?: Failure;
  /** The stream stops short of its ending: cleanly, with the connection broken, or left open. */
  cut?: 'closed' | 'reset' | 'stalled';
  /** This reasoning comes before the rest of the reply. */
  thought?: string;
  /** This is `length`, or the provider's own term for another early ending. */
  finish?: string;
  /** This is the reported output length. With 0, chat completions report no usage at all. */
  tokens?: number;
}

interface Facts {
  api: 'openai' | 'responses' | 'anthropic' | 'gemini' | 'bedrock';
  tokens: number;
  maxTokens?: number;
  /** Says which of the model's own tool calls must be sent back with their reasoning. */
  wantsReasoning?: 'always' | 'this turn' | 'never';
}

export function call(tool: string, input: Record<string, unknown> = {}): Reply {
  return { calls: [{ tool, input }] };
}

/** Presents one model request to a script, in the same form for every provider. */
export class Chat {
  readonly model: string;
  readonly tools: string[];
  readonly messages: (WireMessage & { text: string })[];
  readonly api: Facts['api'];
  readonly maxTokens: number | undefined;
  readonly wantsReasoning: NonNullable<Facts['wantsReasoning']>;
  /** This is the size of the whole request, as the provider counts it. */
  readonly tokens: number;
  /** Holds the request body as it arrived, with its keys in their original order. */
  request: unknown;

  constructor(
    { model, tools, messages }: Wire,
    { api, tokens, maxTokens, wantsReasoning = 'always' }: Facts,
  ) {
    this.maxTokens = maxTokens;
    this.wantsReasoning = wantsReasoning;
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

  get asker():
    | 'router'
    | 'executor'
    | 'reviewer'
    | 'checker'
    | 'learner'
    | 'subagent'
    | 'summariser'
    | 'probe' {
    if (this.instructions === 'This is a health check.') return 'probe';
    if (this.tools.length === 0) return 'summariser';
    if (this.tools.includes('route')) return 'router';
    if (this.tools.includes('read_diff')) return 'reviewer';
    if (this.tools.includes('verdict')) return 'checker';
    if (this.tools.includes('lessons')) return 'learner';
    return this.tools.includes('report') ? 'executor' : 'subagent';
  }

  get instructions(): string {
    return this.messages[0]?.text ?? '';
  }

  /** Returns all that the host has added to the conversation. */
  get inputs(): string[] {
    return this.messages.filter(({ role }) => role === 'user').map(({ text }) => text);
  }

  /** Returns what the host has added since the model last replied. */
  get news(): string {
    const since = this.messages.slice(
      this.messages.findLastIndex(({ role }) => role === 'assistant') + 1,
    );
    return since.flatMap(({ role, text }) => (role === 'user' ? [text] : [])).join('\n');
  }

  /**
   * Returns every call so far with its result, oldest first. `at` is the call's index among the
   * messages.
   */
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

  /** The id says which model made the call, since only that model can demand its reasoning back. */
  newCallId(): string {
    return this.callPrefix + randomUUID().slice(0, 8);
  }

  private get callPrefix(): string {
    return `call_${createHash('sha256').update(this.model).digest('hex').slice(0, 6)}`;
  }

  /** Returns why a real provider would refuse this history, or null if it would not. */
  get defect(): string | null {
    let unanswered: string[] = [];
    const wantedFrom = {
      always: 0,
      'this turn': this.messages.findLastIndex(({ role }) => role === 'user'),
      never: Infinity,
    }[this.wantsReasoning];
    for (const [at, message] of this.messages.entries()) {
      const { role, tool_calls: calls, tool_call_id: answers = '' } = message;
      if (role === 'tool' ? !unanswered.includes(answers) : unanswered.length > 0)
        return 'Each tool call must be followed by its result.';
      const isOwn = calls.some(({ id }) => id.startsWith(this.callPrefix));
      if (at >= wantedFrom && isOwn && !message.reasoning_content)
        return 'The reasoning that led to a tool call must be passed back with it.';
      unanswered =
        role === 'tool' ? unanswered.filter((id) => id !== answers) : calls.map(({ id }) => id);
    }
    return unanswered.length > 0 || this.messages.at(-1)?.role === 'assistant'
      ? 'The last message must be from the user or a tool.'
      : null;
  }
}
