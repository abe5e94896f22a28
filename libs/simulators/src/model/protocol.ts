import type { Request } from 'express';
import type { Chat, Failure, Reply, ToolCall } from './chat.js';

/** One provider's way of being asked and of answering. */
export interface Protocol {
  path: string;
  keyOf: (request: Request) => string | undefined;
  /** Throws what the provider would refuse the request for. */
  read: (body: unknown) => Chat;
  refusal: (failure: Failure) => object;
  /** Server-sent events: those that carry the reply, and those that say that it is whole. */
  stream: (chat: Chat, reply: Reply) => { content: string[]; ending: string[] };
}

export const THOUGHT = 'Following the script.';

export function tokensIn(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / 4);
}

/** In two pieces, as a real stream cuts arguments anywhere. */
export function argumentPieces({ input, json = JSON.stringify(input) }: ToolCall): string[] {
  return [json.slice(0, 5), json.slice(5)];
}
