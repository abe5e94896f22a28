import { randomUUID } from 'node:crypto';
import express, { type Request, type Response } from 'express';
import { z } from 'zod';
import { listen, type Listening } from '../listen.js';
import { Chat, chatRequest, type Reply } from './chat.js';

export type Script = (chat: Chat) => Reply | Promise<Reply>;

/** An OpenAI-compatible endpoint, as strict about history as DeepSeek's. A script picks its replies. */
export class ModelSimulator {
  readonly key = `sim-${randomUUID()}`;
  private server!: Listening;

  private constructor(public script: Script) {}

  static async start(script: Script): Promise<ModelSimulator> {
    const simulator = new ModelSimulator(script);
    const app = express().post(
      '/v1/chat/completions',
      express.json({ limit: '100mb' }),
      (request, response) => simulator.complete(request, response),
    );
    simulator.server = await listen(app);
    return simulator;
  }

  get url(): string {
    return `${this.server.url}/v1`;
  }

  close(): Promise<void> {
    return this.server.close();
  }

  private async complete(request: Request, response: Response): Promise<void> {
    const { text, calls = [], error } = await this.reply(request);
    if (error)
      return void response.status(error.status).json({ error: { message: error.message } });

    const { model } = request.body as { model: string };
    const head = { id: randomUUID(), object: 'chat.completion.chunk', model };
    const send = (delta: object, more: object = {}, usage?: object): void =>
      void response.write(
        `data: ${JSON.stringify({ ...head, choices: [{ index: 0, delta, ...more }], usage })}\n\n`,
      );

    response.type('text/event-stream');
    send({ role: 'assistant', reasoning_content: 'Following the script.' });
    if (text) send({ content: text });
    calls.forEach(({ tool, input }, index) => {
      // In two pieces, as a real stream cuts arguments anywhere.
      const json = JSON.stringify(input);
      send({
        tool_calls: [
          {
            index,
            id: `call_${randomUUID().slice(0, 8)}`,
            type: 'function',
            function: { name: tool, arguments: json.slice(0, 5) },
          },
        ],
      });
      send({ tool_calls: [{ index, function: { arguments: json.slice(5) } }] });
    });
    const tokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);
    const usage = { prompt_tokens: tokens(request.body), completion_tokens: tokens([text, calls]) };
    send({}, { finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }, usage);
    response.end('data: [DONE]\n\n');
  }

  private async reply(request: Request): Promise<Reply> {
    if (request.get('authorization') !== `Bearer ${this.key}`)
      return { error: { status: 401, message: 'The API key is invalid.' } };
    const parsed = chatRequest.safeParse(request.body);
    if (!parsed.success) return { error: { status: 400, message: z.prettifyError(parsed.error) } };
    const chat = new Chat(parsed.data);
    return chat.defect ? { error: { status: 400, message: chat.defect } } : this.script(chat);
  }
}
