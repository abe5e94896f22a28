import type { Image, Settings } from '#contracts';
import type { Hearing, Heard, Message, Sender, Sending, Thread } from '#domain';

export interface RawEvent {
  name: string;
  body: Buffer;
}

export interface Reading {
  thread: Thread;
  /** Empty when the event is the agent's own doing. */
  heard: Heard[];
  /** Set when the Thread is a pull request that was just read afresh. */
  openedBy: NonNullable<Hearing['binding']>['openedBy'] | null;
}

export interface Normalised extends Omit<Reading, 'openedBy'> {
  /** Looks up who is listed, and reads afresh whatever the event may have outdated. */
  complete: (settings: Settings) => Promise<Reading>;
}

export interface Post {
  sender: Sender;
  text: string;
  postedAt: string;
}

export interface Conversation {
  title: string;
  state: string;
  posts: Post[];
}

export interface Outgoing {
  thread: Thread;
  message: Message;
  /** An earlier try may have arrived without our hearing of it. */
  maybeSent: boolean;
  signal: AbortSignal;
}

/** A place where people talk. A call that fails for everyone throws an `Outage`. */
export interface Source {
  normalise(event: RawEvent & { receivedAt: Date }): Promise<Normalised>;
  /** Whether a sender is on this Source's allowlist now. */
  isListed(sender: Sender, thread: Thread, settings: Settings): Promise<boolean>;
  /** Null where there is nothing but the Triggers themselves. */
  readConversation(repository: string, number: number): Promise<Conversation | null>;
  /** Gives the reason instead, for an image that cannot be used. */
  downloadImage(url: string): Promise<Image | string>;
  ensureSent(outgoing: Outgoing): Promise<Sending>;
}
