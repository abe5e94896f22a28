import { abridge, type EntryOf } from '#contracts';
import { STAGE_LABELS, type Thread, type Ticket, type Trigger } from '#domain';
import type { Platforms } from '#sources';
import { followersOf, openTicketsIn, type Db } from '#store';
import { background } from '../session/background.js';
import { fence, placeOf, showTrigger } from '../session/fence.js';

const MOST_OTHER_TICKETS = 20;

/** Holds all that a usual request needs, so that deciding it takes one model call. */
export async function evalBrief(
  db: Db,
  platforms: Platforms,
  thread: Thread,
  batch: Trigger[],
): Promise<EntryOf<'input'>> {
  const here = await followersOf(db, thread.id);
  const others = (await openTicketsIn(db, thread.repository, MOST_OTHER_TICKETS)).filter(
    ({ id }) => !here.some((ticket) => ticket.id === id),
  );
  const note = [
    `New requests on ${placeOf(thread)} for ${thread.repository}. Decide on each message below.`,
    `Tickets of this thread:${listed(here)}`,
    `Other open Tickets of this repository:${listed(others)}`,
  ];
  return brief(
    [fence('host', {}, note.join('\n\n')), await background(platforms, thread, 12_000)],
    thread,
    batch,
  );
}

/** Null if every Ticket that owned the message has ended since. */
export async function relayBrief(
  db: Db,
  thread: Thread,
  trigger: Trigger,
): Promise<EntryOf<'input'> | null> {
  const owners = (await followersOf(db, thread.id)).filter(
    ({ id, outcome }) => outcome === null && trigger.ticketIds.includes(id),
  );
  if (owners.length === 0) return null;
  const note = `Relay: the message below was delivered to these Tickets, which will deal with it. Only stop or ignore.${listed(owners)}`;
  return brief([fence('host', {}, note)], thread, [trigger]);
}

export function describeTicket({ id, title, stage, outcome, mandate }: Ticket): string {
  return `Ticket ${id} (${stage ? STAGE_LABELS[stage] : `ended, ${String(outcome)}`}), for ${mandate.requester.name}: ${title}`;
}

function listed(tickets: Ticket[]): string {
  return tickets.map((ticket) => `\n- ${describeTicket(ticket)}`).join('') || ' none.';
}

function brief(preface: string[], thread: Thread, triggers: Trigger[]): EntryOf<'input'> {
  const messages = triggers.map((trigger) =>
    showTrigger({ ...trigger, text: abridge(trigger.text, 12_000) }, thread, 'person'),
  );
  return {
    role: 'input',
    weight: 'context',
    text: [...preface, ...messages].filter(Boolean).join('\n\n'),
    images: [],
  };
}
