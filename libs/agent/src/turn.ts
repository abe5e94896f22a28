import { Agent, type AgentMessage, type AgentTool } from '@earendil-works/pi-agent-core';
import {
  contentText,
  createAssistantMessageEventStream,
  type AssistantMessage,
} from '@earendil-works/pi-ai';
import { abridge, type HistoryEntry } from '#contracts';
import type { EarlyCall } from './early-call.js';
import { declare, fromReply, fromResult, toMessage } from './messages.js';
import type { Model } from './model.js';
import type { FullResult, Tool } from './tool.js';

export interface Turn {
  model: Model;
  instructions: string;
  tools: Tool[];
  /** This is called before every model call, because the stored history is the only context. */
  context: () => Promise<HistoryEntry[]>;
  /**
   * This is awaited before the next model call or tool runs. It returns a key for the stored entry.
   */
  append: (entry: HistoryEntry) => Promise<string>;
  /** Names the conversation, for the provider's cache. */
  sessionId?: string;
  earlyCall?: EarlyCall | null;
  signal: AbortSignal;
}

export interface TurnResult {
  /** This is true if a tool ended the turn, and false if the model stopped by itself. */
  concluded: boolean;
  finalText: string;
}

/** Calls the model and its tools until it stops. A failed reply is not stored, and throws `ModelError`. */
export async function runTurn({
  model,
  instructions,
  tools,
  context,
  append,
  sessionId,
  earlyCall,
  signal,
}: Turn): Promise<TurnResult> {
  signal.throwIfAborted();
  const seen: {
    replyKey: string;
    concluded: boolean;
    reply?: AssistantMessage;
    thrown?: { error: unknown };
  } = { replyKey: '', concluded: false };

  const toShow: HistoryEntry[] = [];

  // The library turns anything thrown into a model error. This records our own errors so that they
  // can be rethrown unchanged.
  const recordError = <Value>(work: Promise<Value>): Promise<Value> =>
    work.catch((error: unknown) => {
      seen.thrown ??= { error };
      throw error;
    });

  const execute =
    (tool: Tool): AgentTool['execute'] =>
    async (callId, input) => {
      const result = await tool.run(input, { key: `${seen.replyKey} ${callId}`, signal });
      const {
        text,
        endsTurn = false,
        shows,
      }: FullResult = typeof result === 'string' ? { text: result } : result;
      seen.concluded ||= endsTurn;
      if (shows) toShow.push(shows);
      // Compaction keeps the newest result whole, so a single result must not fill a small context.
      return {
        content: [{ type: 'text', text: abridge(text, model.contextTokens / 2) }],
        details: undefined,
      };
    };

  const agent = new Agent({
    initialState: {
      systemPrompt: instructions,
      model: model.connection.model,
      tools: tools.map((tool) => ({ ...declare(tool), execute: execute(tool) })),
      // `continue` needs a message to continue from. `prepareRequest` replaces it before any call.
      messages: [{ role: 'user', content: '', timestamp: 0 }],
    },
    toolExecution: 'sequential',
    streamFn: async (_model, transcript) => {
      const message = await recordError(
        earlyCall?.replyTo(transcript) ??
          model.connection.ask(transcript, { sessionId, signal, useReasoning: true }),
      );
      const whole = createAssistantMessageEventStream();
      // The library's loop would label the reply with an effort that it did not choose, so it gets
      // a copy.
      whole.push({ type: 'done', reason: 'stop', message: { ...(seen.reply = message) } });
      return whole;
    },
    prepareRequest: async (request) => {
      for (const entry of toShow.splice(0)) await recordError(append(entry));
      const history = (await recordError(context())).map((entry) => toMessage(entry, model));
      return {
        context: {
          ...request.context,
          messages: [...request.context.messages.slice(0, 1), ...history],
        },
      };
    },
    finishTurn: () => (seen.concluded || signal.aborted ? { action: 'end' } : undefined),
  });

  const store = async (message: AgentMessage): Promise<void> => {
    if (message.role === 'assistant') {
      if (seen.reply && succeeded(message)) seen.replyKey = await append(fromReply(seen.reply));
    } else if (message.role === 'toolResult' && !signal.aborted) {
      await append(fromResult(message));
    }
  };
  agent.subscribe((event) =>
    event.type === 'message_end' ? recordError(store(event.message)) : undefined,
  );

  const abort = (): void => agent.abort();
  signal.addEventListener('abort', abort);
  await agent.continue().finally(() => signal.removeEventListener('abort', abort));

  signal.throwIfAborted();
  if (seen.thrown) throw seen.thrown.error;
  if (agent.state.errorMessage) throw new Error(agent.state.errorMessage);
  return {
    concluded: seen.concluded,
    finalText: seen.reply ? contentText(seen.reply.content) : '',
  };
}

function succeeded({ stopReason }: AssistantMessage): boolean {
  return stopReason !== 'error' && stopReason !== 'aborted';
}
