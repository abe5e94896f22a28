import type { EntryOf } from '#contracts';
import {
  enabledRules,
  latestEnded,
  STAGE_LABELS,
  type Eval,
  type Policy,
  type Thread,
  type Ticket,
  type Trigger,
  type Trust,
} from '#domain';
import { abridgeBlock } from '../session/abridging.js';
import { blocksIn } from '../session/blocks.js';
import { withoutLateTitle } from '../session/discussion.js';
import { fence, placeOf, showTrigger } from '../session/fence.js';

/** This much of a message is enough to tell what it asks for. */
const MAX_MESSAGE_LENGTH = 16_000;

/** The Router is told these fields of a Ticket. */
export type TicketOutline = Pick<Ticket, 'id' | 'title' | 'stage' | 'outcome' | 'endedAt'> & {
  kind?: Ticket['kind'];
  repository?: string;
  mandate: { requester: { name: string }; linked?: number[] };
};

export interface EvalFacts {
  thread: Thread;
  strength: Eval['strength'];
  batch: Trigger[];
  /** This is the surrounding discussion, already fenced. */
  background: string;
  ticketsHere: TicketOutline[];
  ticketsElsewhere: TicketOutline[];
  rules: Policy['rules'];
  repositories: string[];
}

/**
 * The brief holds everything that a typical request needs, so that deciding takes one model call.
 */
export function evalBrief(facts: EvalFacts): EntryOf<'input'> {
  const { thread, strength, ticketsHere, ticketsElsewhere, repositories } = facts;
  const place = `${placeOf(thread)}${thread.repository ? ` for ${thread.repository}` : ''}`;
  const rules = enabledRules(facts).map(({ id, description }) => `\n- ${id}: ${description}`);
  const resumable = latestEnded(ticketsHere);
  const note = [
    strength === 'explicit'
      ? `New requests on ${place}. Decide on each message below.`
      : `Assessment: nobody has asked the agent for anything on ${place}. Assess each message below under these rules:${rules.join('') || ' none.'}`,
    thread.kind === 'chat' &&
      `Repositories: ${repositories.join(', ')}. ${thread.repository ? `The default here is ${thread.repository}.` : 'This chat has no default.'}`,
    `Tickets of this thread:${listed(ticketsHere)}`,
    strength === 'explicit' && resumable && `Attaching to Ticket ${resumable.id} would resume it.`,
    `Other open Tickets:${listed(ticketsElsewhere)}`,
  ];
  return brief(
    [fence('host', {}, note.filter(Boolean).join('\n\n')), facts.background],
    thread,
    facts.batch,
  );
}

export function relayBrief(
  thread: Thread,
  trigger: Trigger,
  owners: TicketOutline[],
): EntryOf<'input'> {
  const note = `Relay: the message below was delivered to these Tickets, which will deal with it. Only stop or ignore.${listed(owners)}`;
  return brief([fence('host', {}, note)], thread, [trigger]);
}

export function describeTicket({
  id,
  kind,
  title,
  stage,
  outcome,
  repository,
  mandate,
}: TicketOutline): string {
  const links = mandate.linked
    ? ` in ${String(repository)}, linked to ${mandate.linked.join(', ')}`
    : '';
  return `Ticket ${id} (${stage ? STAGE_LABELS[stage] : `ended, ${String(outcome)}`}), ${kind === 'review' ? 'a review ' : ''}for ${mandate.requester.name}${links}: ${title}`;
}

function listed(tickets: TicketOutline[]): string {
  return tickets.map((ticket) => `\n- ${describeTicket(ticket)}`).join('') || ' none.';
}

export function showToRouter(trigger: Trigger, thread: Thread): string {
  const { strength, addressed, handedBackBy } = trigger;
  return showTrigger(withoutLateTitle(trigger), thread, {
    trust: trustShown(trigger),
    addressed: addressed ? undefined : 'no',
    note: strength === 'inferred' ? 'not a request to the agent' : undefined,
    handedBackBy: handedBackBy.map((id) => `Ticket ${id}`).join(', ') || undefined,
  });
}

function brief(preface: string[], thread: Thread, triggers: Trigger[]): EntryOf<'input'> {
  const messages = triggers
    .flatMap((trigger) => blocksIn(showToRouter(trigger, thread)))
    .map((block) => abridgeBlock(block, MAX_MESSAGE_LENGTH, 'read'));
  return {
    role: 'input',
    weight: 'context',
    text: [...preface, ...messages].filter(Boolean).join('\n\n'),
    images: [],
  };
}

function trustShown({ strength, sender, listed }: Trigger): Trust {
  if (sender.kind === 'bot') return listed ? 'listed-bot' : 'bot';
  return listed || strength !== 'inferred' ? 'person' : 'outsider';
}
