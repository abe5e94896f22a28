import { refuse, type Answer } from '../answer.js';
import { schedule } from '../effects/effect.js';
import { sameRepository } from '../intake/thread.js';
import { isBarred } from '../requesters/barred.js';
import { subscriptionTo } from '../tickets/state.js';
import type { Change } from '../types/change.js';
import type { Lesson, Notebook } from '../types/lesson.js';
import type { Thread } from '../types/thread.js';
import type { TicketState } from '../types/ticket-state.js';
import type { Trigger } from '../types/trigger.js';
import { visibleLine } from './line.js';

/** The text of any other kind, such as a label or an edit, may be somebody else's. */
const OWN_WORDS: Trigger['kind'][] = ['opened', 'comment', 'review', 'inline-comment'];

export interface Teaching {
  repository: string;
  texts: string[];
  trigger: Trigger;
  thread: Thread;
  language: string;
  /** The host is to tell the teacher where the lessons are proposed. */
  owesReply: boolean;
}

/** `repeated` lists the earlier lessons that were proposed again, and so were not added. */
export type Taught = Answer<{ added: Lesson[]; repeated: Lesson[]; changes: Change[] }>;

/**
 * Only the own words of a listed human teach. A lesson outlives its Ticket, so neither being a
 * requester nor the setting for outsiders is enough.
 */
export function mayTeach(trigger: Trigger, repository: string): boolean {
  const { sender, listed, kind, text, disposition } = trigger;
  return (
    sender.kind === 'human' &&
    listed &&
    !isBarred(trigger, repository) &&
    OWN_WORDS.includes(kind) &&
    disposition !== 'filtered' &&
    text.trim() !== ''
  );
}

/** Adds the lessons that are new. A message teaches once, so a second wording of it adds nothing. */
export function teach(
  teaching: Teaching,
  { isEnabled, known, newIds }: Notebook,
  now: Date,
): Taught {
  const { repository, trigger, thread, language, owesReply } = teaching;
  const isFromElsewhere = thread.number > 0 && !sameRepository(thread.repository, repository);
  if (!mayTeach(trigger, repository) || isFromElsewhere || thread.kind === 'schedule')
    return refuse(
      `That message cannot teach a lesson. It must be a new one from a person who is listed for ${repository}, written there or in a chat. Say so, if they asked.`,
    );
  if (!isEnabled) return refuse(`Lessons are turned off in ${repository}. Say so, if they asked.`);
  const texts = new Map(teaching.texts.map(visibleLine).map((text) => [gistOf(text), text]));
  if (texts.has('')) return refuse('A lesson needs words.');

  const earlier = known.filter(({ triggerId }) => triggerId === trigger.id);
  if (earlier.length > 0) return { ok: true, added: [], repeated: earlier, changes: [] };
  const repeated = known.filter(({ text }) => texts.has(gistOf(text)));
  const added = [...texts]
    .filter(([gist]) => !repeated.some(({ text }) => gistOf(text) === gist))
    .map(([, text], at): Lesson => ({
      id: Number(newIds[at]),
      repository,
      text,
      triggerId: trigger.id,
      teacher: trigger.sender.name,
      sourceUrl: trigger.url,
      language,
      owesReply: owesReply && at === 0,
      state: 'waiting',
      branch: null,
      pullRequestUrl: null,
      createdAt: now,
    }));
  const rows = added.map((row): Change => ({ type: 'lesson', row }));
  return {
    ok: true,
    added,
    repeated,
    changes: added.length > 0 ? [...rows, offerLessons(repository)] : [],
  };
}

/** A Ticket learns only from what it was given, and from its own pull requests. */
export function teachThrough(
  state: TicketState,
  said: Pick<Teaching, 'trigger' | 'thread' | 'texts'>,
  notebook: Notebook,
  now: Date,
): Taught {
  const { id, repository, language } = state.ticket;
  if (
    !said.trigger.ticketIds.includes(id) &&
    subscriptionTo(state, said.thread.id)?.tie !== 'opened'
  )
    return refuse(NO_SUCH_MESSAGE);
  return teach({ ...said, repository, language, owesReply: false }, notebook, now);
}

export const NO_SUCH_MESSAGE = 'Use the id of a <message> that you were given.';

export function offerLessons(repository: string): Change {
  const key = repository.startsWith('/') ? repository : repository.toLowerCase();
  return schedule({ kind: 'lessons', key, group: key, replica: null, payload: { repository } });
}

/** Two lessons are the same if they differ only in letter case, spacing or the marks of a sentence. */
function gistOf(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s.,;:!?。、'"`‘’“”*]/g, '');
}
