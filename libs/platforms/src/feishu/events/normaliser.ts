import type { Settings, SourceMemory } from '#contracts';
import type { IncomingTrigger, Thread } from '#domain';
import { placeOf, type Place } from '../../chats/places.js';
import { answerOf } from '../../chats/questions.js';
import { inThread, withdrawalOf, withdrawnTrigger } from '../../chats/triggers.js';
import type { Normalised, RawEvent, ThreadSnapshot } from '../../contract/source.js';
import type { FeishuApi } from '../api/api.js';
import { readContent } from '../content.js';
import { clickKey, messageKey, places, recallKey } from '../names.js';
import type { People } from '../people.js';
import { parseEvent, apparentPlace, type FeishuEvent } from './parse.js';
import { messageTrigger, textAndDetail, threadAt } from './triggers.js';
import { Quotes } from './quotes.js';
import { Roots } from './roots.js';

type EventOf<Type> = Extract<FeishuEvent, { type: Type }>;

interface Context {
  settings: Settings;
  receivedAt: Date;
}

/** Turns Feishu's events into Triggers. */
export class Normaliser {
  private readonly roots: Roots;
  private readonly quotes: Quotes;

  constructor(
    private readonly api: FeishuApi,
    private readonly people: People,
  ) {
    this.roots = new Roots(api);
    this.quotes = new Quotes(api, people);
  }

  async normalise(raw: RawEvent & { receivedAt: Date }, settings: Settings): Promise<Normalised> {
    const event = parseEvent(raw);
    const context = { settings, receivedAt: raw.receivedAt };
    if (event.type === 'message') return this.normaliseMessage(event, context);
    // Recalls and clicks name no conversation, so it is looked up from the message that they refer
    // to.
    return {
      listened: true,
      preview: null,
      complete: (memory) =>
        event.type === 'recall'
          ? this.normaliseRecall(event, memory, context)
          : this.normaliseClick(event, memory, context),
    };
  }

  private async normaliseMessage(
    { direct, message }: EventOf<'message'>,
    { settings, receivedAt }: Context,
  ): Promise<Normalised> {
    const bot = await this.api.bot();
    if (bot.ids.includes(message.sender.id) || message.type === 'system')
      return { listened: false, preview: null, complete: () => Promise.resolve([]) };

    const { chatId } = message;
    const apparent = apparentPlace({ direct, message });
    const { text } = readContent(message);
    const seen = threadAt(apparent, text, settings, this.api.config);
    return {
      listened: places.isListenedTo(apparent, settings),
      preview: { thread: seen, triggers: [messageTrigger(message, apparent, seen, bot)] },
      complete: async (memory) => {
        const place = { ...apparent, rootId: await this.roots.of(message, memory) };
        const thread = await this.threadAt(place, text, memory, settings);
        const bare = messageTrigger(message, place, thread, bot);
        const sender = await this.people.named(message.sender, chatId, message.id);
        const trigger = {
          ...bare,
          ...textAndDetail(await this.quotes.read(message, bare.addressed, memory, settings)),
          sender,
          listed: await this.people.isListed(sender, settings),
        };
        const recalled = (await memory.eventState(recallKey(message.id))) !== 'absent';
        const withdrawal = recalled
          ? [withdrawalOf(trigger, recallKey(message.id), receivedAt)]
          : [];
        return [{ thread, triggers: [trigger, ...withdrawal], openedBy: null }];
      },
    };
  }

  private async normaliseRecall(
    { message_id: id }: EventOf<'recall'>,
    memory: SourceMemory,
    { settings, receivedAt }: Context,
  ): Promise<ThreadSnapshot[]> {
    const original = await withdrawnTrigger(memory, messageKey(id));
    if (!original) return [];
    const thread = await this.threadAt(placeOf(original.threadId), '', memory, settings);
    return [
      { thread, triggers: [withdrawalOf(original, recallKey(id), receivedAt)], openedBy: null },
    ];
  }

  private async normaliseClick(
    event: EventOf<'click'>,
    memory: SourceMemory,
    { settings, receivedAt }: Context,
  ): Promise<ThreadSnapshot[]> {
    const { operator, action, context } = event;
    const click = {
      questionId: action.value.question,
      choice: action.value.choice,
      chatId: context.open_chat_id,
      idOf: (choice: number, turn: number) =>
        clickKey(context.open_message_id, operator.open_id, choice, turn),
    };
    const answer = await answerOf(click, memory);
    if (!answer) return [];

    const { place } = answer;
    const thread = await this.threadAt(place, '', memory, settings);
    const who = { id: operator.open_id, human: true, name: null };
    const sender = await this.people.named(who, place.chatId);
    const trigger: IncomingTrigger = {
      ...answer.trigger,
      ...inThread(place, thread),
      sender,
      listed: await this.people.isListed(sender, settings),
      replyTo: context.open_message_id,
      occurredAt: receivedAt,
    };
    return [{ thread, triggers: [trigger], openedBy: null }];
  }

  private async threadAt(
    place: Place,
    words: string,
    memory: SourceMemory,
    settings: Settings,
  ): Promise<Thread> {
    return threadAt(place, await places.titleOf(place, words, memory), settings, this.api.config);
  }
}
