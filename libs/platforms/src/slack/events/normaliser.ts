import { z } from 'zod';
import type { Settings, SourceMemory } from '#contracts';
import type { IncomingTrigger, Thread } from '#domain';
import { placeOf, type Place } from '../../chats/places.js';
import { answerOf } from '../../chats/questions.js';
import { inThread, withdrawalOf, withdrawnTrigger } from '../../chats/triggers.js';
import type { Normalised, RawEvent, ThreadSnapshot } from '../../contract/source.js';
import type { Bot, SlackApi } from '../api.js';
import { contentOf } from '../content.js';
import { chatOf, keyOf, places, threadAt, timeOf, type MessageRef } from '../names.js';
import { isOwn, type People } from '../people.js';
import { asPlainText } from '../sending/forms.js';
import { parseEvent, type SlackEvent } from './parse.js';
import { Quotes } from './quotes.js';
import { addresses, readMessage } from './triggers.js';

type EventOf<Type> = Extract<SlackEvent, { type: Type }>;

interface Context {
  bot: Bot;
  settings: Settings;
  receivedAt: Date;
}

/** Turns Slack's events into Triggers. */
export class Normaliser {
  private readonly quotes: Quotes;

  constructor(
    private readonly api: SlackApi,
    private readonly people: People,
  ) {
    this.quotes = new Quotes(api, people);
  }

  async normalise(raw: RawEvent & { receivedAt: Date }, settings: Settings): Promise<Normalised> {
    const event = parseEvent(raw);
    const context = { bot: await this.api.bot(), settings, receivedAt: raw.receivedAt };
    const listened = places.isListenedTo(chatOf(event.channel), settings);
    if (event.type === 'deletion')
      return {
        listened,
        preview: null,
        complete: (memory) => this.deletion(event, memory, context),
      };
    if (event.type === 'click')
      return { listened, preview: null, complete: (memory) => this.click(event, memory, context) };

    const { channel, message } = event;
    if (isOwn(message, context.bot))
      return { listened: false, preview: null, complete: () => Promise.resolve([]) };
    if (event.type === 'message') {
      const { thread, trigger } = readMessage(event, context);
      return {
        listened,
        preview: { thread, triggers: [trigger] },
        complete: (memory) => this.message(event, trigger, memory, context),
      };
    }
    const id = keyOf('message', { channel, ts: message.ts });
    return {
      listened,
      preview: null,
      edited: listened
        ? { id, text: contentOf(message, await this.people.namesIn(message.text)).text }
        : undefined,
      complete: (memory) => this.edit(event, memory, context),
    };
  }

  private async message(
    event: EventOf<'message'>,
    bare: IncomingTrigger,
    memory: SourceMemory,
    context: Context,
  ): Promise<ThreadSnapshot[]> {
    const { thread, trigger } = await this.lookInto(event, bare, memory, context);
    const triggers = await withAnyWithdrawal(trigger, event, memory, context);
    return [{ thread, triggers, openedBy: null }];
  }

  /** An edit that adds the mention counts once. Only its author can edit a message. */
  private async edit(
    event: EventOf<'edit'>,
    memory: SourceMemory,
    context: Context,
  ): Promise<ThreadSnapshot[]> {
    const { channel, message, before } = event;
    const ref = { channel, ts: message.ts };
    const original = await memory.trigger(keyOf('message', ref));
    const wasAddressed =
      original?.addressed ?? (before === undefined || addresses(channel, before, context.bot));
    if (wasAddressed || !addresses(channel, message.text, context.bot)) return [];
    const bare = readMessage(event, context).trigger;
    const { thread, trigger } = await this.lookInto(event, bare, memory, context);
    const edit: IncomingTrigger = {
      ...trigger,
      id: keyOf('edited', ref),
      kind: 'edited',
      detail: { ...trigger.detail, amends: trigger.id },
      occurredAt: timeOf(message.edited.ts),
    };
    const triggers = await withAnyWithdrawal(edit, event, memory, context);
    return [{ thread, triggers, openedBy: null }];
  }

  /** Adds to a bare Trigger what takes a call: its sender, whether they are listed, and its quotes. */
  private async lookInto(
    event: EventOf<'message' | 'edit'>,
    bare: IncomingTrigger,
    memory: SourceMemory,
    context: Context,
  ): Promise<{ thread: Thread; trigger: IncomingTrigger }> {
    const { settings } = context;
    const sender = await this.people.named(event.message);
    const { addressed } = bare;
    const { text, detail } = await this.quotes.read({ ...event, addressed }, memory, settings);
    const trigger = {
      ...bare,
      text,
      detail: { ...bare.detail, ...detail },
      sender,
      listed: await this.people.isListed(sender, settings),
    };
    return {
      thread: await threadOf(placeOf(bare.threadId), trigger.text, memory, context),
      trigger,
    };
  }

  private async deletion(
    event: EventOf<'deletion'>,
    memory: SourceMemory,
    context: Context,
  ): Promise<ThreadSnapshot[]> {
    // A message that got its mention in an edit has two Triggers, and the edit's is the request.
    const requests = [
      await withdrawnTrigger(memory, keyOf('message', event)),
      await withdrawnTrigger(memory, keyOf('edited', event)),
    ].filter((one) => one !== null);
    if (!requests[0]) return [];
    const thread = await threadOf(placeOf(requests[0].threadId), '', memory, context);
    const triggers = requests.map((one) => withdrawal(one, event, context));
    return [{ thread, triggers, openedBy: null }];
  }

  private async click(
    event: EventOf<'click'>,
    memory: SourceMemory,
    context: Context,
  ): Promise<ThreadSnapshot[]> {
    const { channel, user, value } = event;
    const idOf = (choice: number, turn: number): string =>
      keyOf(`click:${user}:${choice}:${turn}`, event);
    const answer = await answerOf(
      { questionId: value.question, choice: value.choice, chatId: channel, idOf },
      memory,
    );
    if (!answer) return [];
    const thread = await threadOf(answer.place, '', memory, context);
    const sender = await this.people.named({ user });
    const trigger: IncomingTrigger = {
      ...answer.trigger,
      ...inThread(answer.place, thread),
      sender,
      listed: await this.people.isListed(sender, context.settings),
      replyTo: event.ts,
      occurredAt: context.receivedAt,
    };
    // A button shows nothing when it is clicked. Only the person sees this, and it may fail unnoticed.
    const receipt = {
      channel,
      user,
      thread_ts: answer.place.rootId,
      ...asPlainText(`✓ ${answer.choice}`),
    };
    await this.api.call('chat.postEphemeral', receipt, z.unknown()).catch(() => null);
    return [{ thread, triggers: [trigger], openedBy: null }];
  }
}

function withdrawal(trigger: IncomingTrigger, ref: MessageRef, context: Context): IncomingTrigger {
  const id = keyOf(trigger.kind === 'edited' ? 'edit-deletion' : 'deletion', ref);
  return withdrawalOf(trigger, id, context.receivedAt);
}

/** A deletion can arrive before its message. */
async function withAnyWithdrawal(
  trigger: IncomingTrigger,
  { channel, message: { ts } }: EventOf<'message' | 'edit'>,
  memory: SourceMemory,
  context: Context,
): Promise<IncomingTrigger[]> {
  const isDeleted = (await memory.eventState(keyOf('deletion', { channel, ts }))) !== 'absent';
  return isDeleted ? [trigger, withdrawal(trigger, { channel, ts }, context)] : [trigger];
}

async function threadOf(
  place: Place,
  words: string,
  memory: SourceMemory,
  { bot, settings }: Context,
): Promise<Thread> {
  return threadAt(place, await places.titleOf(place, words, memory), bot.url, settings);
}
