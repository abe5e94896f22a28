import { randomUUID } from 'node:crypto';
import express, { type Request, type Response } from 'express';
import { z } from 'zod';
import { listen, type Listening } from '../listen.js';
import { ANTHROPIC } from './anthropic.js';
import type { Chat, Reply } from './chat.js';
import { OPENAI } from './openai.js';
import type { Protocol } from './protocol.js';

export type Script = (chat: Chat) => Reply | Promise<Reply>;

/** OpenAI's and Anthropic's endpoints, as strict about history as the real ones. A script picks the replies. */
export class ModelSimulator {
  readonly key = `sim-${randomUUID()}`;
  private server!: Listening;

  private constructor(public script: Script) {}

  static async start(script: Script): Promise<ModelSimulator> {
    const simulator = new ModelSimulator(script);
    const app = express().use(express.json({ limit: '100mb' }));
    for (const protocol of [OPENAI, ANTHROPIC])
      app.post(protocol.path, (request, response) => simulator.answer(protocol, request, response));
    simulator.server = await listen(app);
    return simulator;
  }

  get url(): string {
    return `${this.server.url}/v1`;
  }

  close(): Promise<void> {
    return this.server.close();
  }

  private async answer(protocol: Protocol, request: Request, response: Response): Promise<void> {
    const refuse = (status: number, message: string): void =>
      protocol.refuse(response, { status, message });
    if (protocol.keyOf(request) !== this.key) return refuse(401, 'The API key is invalid.');
    let chat: Chat;
    try {
      chat = protocol.read(request.body);
    } catch (error) {
      if (!(error instanceof z.ZodError)) throw error;
      return refuse(400, z.prettifyError(error));
    }
    if (chat.defect) return refuse(400, chat.defect);

    const reply = await this.script(chat);
    if (reply.error) return protocol.refuse(response, reply.error);
    const { content, ending } = protocol.stream(chat, reply);
    response.type('text/event-stream');
    if (reply.cut === 'reset') response.write(content.join(''), () => response.destroy());
    else response.end([...content, ...(reply.cut ? [] : ending)].join(''));
  }
}
