import { randomUUID } from 'node:crypto';
import express, { type Request, type Response } from 'express';
import { z } from 'zod';
import { listen, type Listening } from '../listen.js';
import { ANTHROPIC } from './anthropic.js';
import { Chat, type Failure, type Reply } from './chat.js';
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
    const chat = this.admit(protocol, request);
    const reply: Reply = chat instanceof Chat ? await this.script(chat) : { error: chat };
    if (reply.error) {
      response.status(reply.error.status).json(protocol.refusal(reply.error));
    } else if (chat instanceof Chat) {
      const { content, ending } = protocol.stream(chat, reply);
      response.type('text/event-stream');
      if (reply.cut === 'reset') response.write(content.join(''), () => response.destroy());
      else response.end([...content, ...(reply.cut ? [] : ending)].join(''));
    }
  }

  private admit(protocol: Protocol, request: Request): Chat | Failure {
    if (protocol.keyOf(request) !== this.key)
      return { status: 401, message: 'The API key is invalid.' };
    try {
      const chat = protocol.read(request.body);
      chat.request = request.body;
      return chat.defect ? { status: 400, message: chat.defect } : chat;
    } catch (error) {
      if (!(error instanceof z.ZodError)) throw error;
      return { status: 400, message: z.prettifyError(error) };
    }
  }
}
