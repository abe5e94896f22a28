import type { Settings, SourceMemory } from '#contracts';
import type { Thread } from '#domain';
import type { SettingsPart } from '../contract/settings.js';
import type { ByChat, ChatSources } from './settings.js';

export interface Chat {
  direct: boolean;
  chatId: string;
}

/** Identifies one conversation, which is a message with the replies to it. */
export interface Place extends Chat {
  /** This is the message that began the conversation. */
  rootId: string;
}

export function placeOf(threadId: string): Place {
  const [, kind, chatId = '', rootId = ''] = threadId.split(':');
  return { direct: kind === 'direct', chatId, rootId };
}

/** Returns a chat's own entry in a group of settings, or else the one for its kind. */
export function entryFor<Value>({ direct, chatId }: Chat, entries: ByChat<Value>): Value {
  return entries.chats.find(({ id }) => id === chatId) ?? entries[direct ? 'direct' : 'otherChats'];
}

/** Names one platform's conversations, and says what the settings make of them. */
export class Places {
  /** The id of every Thread in a direct chat starts with this. */
  readonly directPrefix: string;

  constructor(
    readonly source: string,
    readonly sources: SettingsPart<ChatSources>,
  ) {
    this.directPrefix = `${source}:direct:`;
  }

  threadId({ direct, chatId, rootId }: Place): string {
    return `${direct ? this.directPrefix : `${this.source}:group:`}${chatId}:${rootId}`;
  }

  isListenedTo(chat: Chat, { sources }: Pick<Settings, 'sources'>): boolean {
    return entryFor(chat, this.sources.from(sources)).hears !== 'nothing';
  }

  /** A Thread keeps the title that its first message gave it, so `words` name only a new one. */
  async titleOf(place: Place, words: string, memory: SourceMemory): Promise<string> {
    return (await memory.thread(this.threadId(place)))?.title ?? words;
  }

  thread(place: Place, firstWords: string, url: string, { sources }: Settings): Thread {
    return {
      id: this.threadId(place),
      source: this.source,
      repository: entryFor(place, this.sources.from(sources)).repository ?? '',
      number: 0,
      kind: 'chat',
      title: firstWords
        .replace(/\n[^]*/, '')
        .slice(0, 100)
        .toWellFormed(),
      url,
      pullRequest: null,
    };
  }
}
