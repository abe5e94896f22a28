import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import {
  Outage,
  type CommandAnswer,
  type CommandBody,
  type CommandName,
  type CommandReply,
  type Secrets,
} from '#contracts';
import { Repeater } from '#timers';
import type { Queues } from './queues.js';

const REPEAT_MS = 1000;

export interface SendOptions {
  /** This idempotency key must be the same after a restart. The engine acts once on each key. */
  key: string;
  /** Stops the waiting. The command may still be carried out. */
  signal: AbortSignal;
}

/** Asks the engine to change something, and keeps asking until it answers. */
export class CommandClient {
  /** Each command that awaits an answer adds a listener, and any number may be waiting. */
  private readonly replies = new EventEmitter().setMaxListeners(0);

  private constructor(
    private readonly queues: Queues,
    private readonly actor: string,
    private readonly secrets: Secrets,
    /** The engine's answers arrive on this Redis channel. */
    readonly channel: string,
  ) {}

  static async open(queues: Queues, actor: string, secrets: Secrets): Promise<CommandClient> {
    const client = new CommandClient(queues, actor, secrets, `superagent.answers.${randomUUID()}`);
    const subscriber = queues.connect();
    subscriber.on('message', (_channel: string, json: string) => {
      const reply = JSON.parse(json) as CommandReply;
      client.replies.emit(`reply ${reply.key}`, reply);
    });
    await subscriber.subscribe(client.channel);
    return client;
  }

  async send<Name extends CommandName>(
    name: Name,
    body: CommandBody<Name>,
    { key, signal }: SendOptions,
  ): Promise<CommandAnswer<Name>> {
    signal.throwIfAborted();
    const command = {
      name,
      key: `${name} ${key}`,
      actor: this.actor,
      body: this.secrets.redact(body),
      replyTo: this.channel,
    };
    const replied = once(this.replies, `reply ${command.key}`, { signal });
    const repeat = new Repeater(() => this.queues.addCommand(command)).every(REPEAT_MS);
    try {
      this.queues.addCommand(command);
      const [reply] = (await replied) as [CommandReply];
      if ('error' in reply)
        throw reply.outage ? new Outage(reply.error, reply.retryAfterMs) : new Error(reply.error);
      return reply.answer as CommandAnswer<Name>;
    } finally {
      await repeat.stop();
    }
  }

  /** Sends a command without waiting. Use it only for hints, where the sweep covers a lost one. */
  tell<Name extends CommandName>(name: Name, body: CommandBody<Name>): void {
    this.queues.addCommand({
      name,
      key: `${name} ${randomUUID()}`,
      actor: this.actor,
      body,
      replyTo: null,
    });
  }
}
