import { isDeepStrictEqual } from 'node:util';
import {
  normalizeContext,
  toToolDeclaration,
  type AssistantMessage,
  type TranscriptContext,
} from '@earendil-works/pi-ai';
import type { HistoryEntry, Usage } from '#contracts';
import { declare, toMessage } from './messages.js';
import { ModelError } from './model-error.js';
import type { Model } from './model.js';
import type { ToolDeclaration } from './tool.js';
import { usageOf } from './usage.js';

interface ExpectedRequest {
  model: Model;
  instructions: string;
  tools: ToolDeclaration[];
  history: HistoryEntry[];
  sessionId: string;
  signal: AbortSignal;
}

/**
 * Sends the request that a turn is expected to begin with, before the turn has begun. The turn gets
 * the reply only if its own first request is exactly the same.
 */
export class EarlyCall {
  /** Says whether the turn took the reply. */
  readonly taken: Promise<boolean>;
  private readonly settle: (taken: boolean) => void;
  private readonly reply: Promise<AssistantMessage>;
  private expected: TranscriptContext | null;

  constructor({ model, instructions, tools, history, sessionId, signal }: ExpectedRequest) {
    ({ promise: this.taken, resolve: this.settle } = Promise.withResolvers<boolean>());
    this.expected = normalizeContext({
      systemPrompt: instructions,
      tools: tools.map((tool) => toToolDeclaration(declare(tool))),
      messages: history.map((entry) => toMessage(entry, model)),
    });
    this.reply = model.connection.ask(this.expected, { sessionId, signal, useReasoning: true });
    // A failure is thrown to whoever takes the reply.
    this.reply.catch(() => null);
  }

  /** Only the first request that is offered can get the reply. */
  replyTo(request: TranscriptContext): Promise<AssistantMessage> | null {
    const isSame = isDeepStrictEqual(request, this.expected);
    this.settle(isSame);
    this.abandon();
    return isSame ? this.reply : null;
  }

  /** The call is left to finish, since a provider says what it cost only at the end. */
  abandon(): void {
    this.expected = null;
    this.settle(false);
  }

  usage(): Promise<Usage | undefined> {
    return this.reply.then(usageOf, (error: unknown) =>
      error instanceof ModelError ? error.details.usage : undefined,
    );
  }
}
