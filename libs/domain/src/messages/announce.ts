import { schedule } from '../effects/effect.js';
import { decidingPullRequests, tiedPullRequests } from '../pull-requests/pull-request.js';
import type { NewReport } from '../tickets/report.js';
import { record, update, type TicketState } from '../tickets/state.js';
import type { Outcome, Question, Ticket } from '../tickets/ticket.js';
import { say } from './message.js';
import { phrases } from './phrases.js';

/** Posts what people must see of a Report: its question, and its result unless they have had it. */
export function announce(
  state: TicketState,
  report: NewReport,
  before: Ticket['report'],
  now: Date,
): TicketState {
  const { ticket } = state;
  const stillStuck =
    report.status !== 'ready' && before?.status === report.status && !before.personWroteSince;
  // A resume that has only answered has nothing to add to that.
  const onlyAnswered =
    report.status === 'ready' &&
    ticket.resumed !== null &&
    ticket.messageCount > ticket.resumed.messageCount;
  const result = stillStuck || onlyAnswered ? null : resultOf(state, report);
  const news = result && result.key !== ticket.announced ? result : null;
  const question = report.question && describe(report.question);
  if (!news && !question) return state;

  const text = [news?.text, question].filter(Boolean).join('\n\n');
  const noted = news ? update(state, { announced: news.key }) : state;
  return say(
    noted,
    { kind: news ? 'result' : 'question', to: ticket, text, choices: report.question?.choices },
    now,
  );
}

/** A pull request shows its own fate to those who look at it. A chat has to be told. */
export function announceEnd(state: TicketState, outcome: Outcome, now: Date): TicketState {
  const { ticket, following } = state;
  const inChat = following.some(
    ({ thread }) => thread.id === ticket.threadId && thread.kind === 'chat',
  );
  if (!inChat || (outcome !== 'merged' && outcome !== 'closed')) return state;
  const links = decidingPullRequests(state)
    .filter((pullRequest) => pullRequest.state === outcome)
    .map(({ url }) => url);
  return say(
    state,
    { kind: 'result', to: ticket, text: phrases(ticket.language)[outcome](links.join(' ')) },
    now,
  );
}

/** Keeps the Router's picture of its Thread current, at no model call. */
export function notifyRouter(state: TicketState, about: string, text: string): TicketState {
  const { id, threadId } = state.ticket;
  const payload = { threadId, text: `Ticket ${id} ${text}` };
  return record(
    state,
    schedule({ kind: 'notice', key: `${id} ${about}`, group: threadId, replica: null, payload }),
  );
}

/** Two results with one key are the same news: a fix after review does not announce its PR again. */
function resultOf(
  state: TicketState,
  { status, summary }: NewReport,
): { key: string; text: string } | null {
  const words = phrases(state.ticket.language);
  // Without a pull request to show the work, each wake-up earns a result of its own.
  const key = `${status} ${state.ticket.epoch}`;
  if (status === 'blocked' || status === 'failed')
    return { key, text: `${words[status]}\n\n${summary}` };
  if (status !== 'ready') return null;

  const opened = tiedPullRequests(state, 'opened');
  const links = decidingPullRequests(state)
    .map(({ url }) => url)
    .join(' ');
  return {
    key: links ? `ready ${links}` : key,
    text: opened.length > 0 ? `${words.readyForReview(links)}\n\n${summary}` : summary,
  };
}

function describe({ text, choices }: Question): string {
  return [text, choices.map((choice, index) => `${index + 1}. ${choice}`).join('\n')]
    .filter(Boolean)
    .join('\n\n');
}
