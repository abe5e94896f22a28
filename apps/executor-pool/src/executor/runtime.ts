import type { Drain } from './drain.js';

/** What does an Executor's work: our own loop around a model, or the team's agent. */
export interface Runtime {
  readonly drain: Drain;
  /** What the host has to tell it, when it next can. */
  readonly notes: string[];
  /** Works until nothing is running or unread, and gives its last words. */
  work(signal: AbortSignal): Promise<string>;
  /** Once it has stopped: stores what it has not been told, for whichever replica runs it next. */
  leaveWord(): Promise<void>;
}

/** The team's agent cannot go on. The message has the cause and what the agent printed. */
export class AgentFailure extends Error {}
