import { addInput } from '../follow-ups/input.js';
import { freeSlot } from '../slots/slot.js';
import { reviseAssignment, update, type TicketState } from './state.js';
import { endTurn, hasConcluded } from './turn.js';

const MOST_RECOVERIES = 3;

/** The replica that held the Ticket's slot is gone. A planned stop does not count as a crash. */
export function recover(
  state: TicketState,
  { planned }: { planned: boolean },
  now: Date,
): TicketState {
  if (hasConcluded(state)) return endTurn(state, { failure: null, lastWords: '' }, now);

  const recoveries = state.ticket.recoveries + (planned ? 0 : 1);
  if (recoveries > MOST_RECOVERIES) return endTurn(state, { failure: 'crashes', detail: '' }, now);

  const ended = reviseAssignment(freeSlot(state, now), {
    endedAt: now,
    endReason: 'host restarted',
  });
  const again = reviseAssignment(update(ended, { recoveries, report: null }), {
    number: state.assignment.number + 1,
    cause: 'recovery',
    createdAt: now,
    startedAt: null,
    endedAt: null,
    endReason: null,
  });
  const waiting = addInput(
    again,
    { kind: 'recovery', triggerIds: [], trust: 'host', wakes: true, gathering: null },
    now,
  );
  // It takes its place in line by its age, ahead of work that was accepted later.
  return update(waiting, { slotSince: state.ticket.createdAt });
}
