import type { Page, TicketDetailView, TicketView } from '#contracts';
import { describePlan, describeProof } from '../describe-evidence.js';
import { describePlace } from '#domain';
import { oneLine } from '../narrator.js';
import { describeSpend, labelledLines, formatTime, paint, table } from '../terminal.js';
import type { Remote } from './remote.js';

export interface TicketFilters {
  state?: string;
  stage?: string;
  requester?: string;
  search?: string;
  limit: number;
}

export async function listTickets(
  remote: Remote,
  { state, stage, requester, search: q, limit }: TicketFilters,
): Promise<void> {
  const query = { state, stage, requester, q, limit: String(limit) };
  const page = await remote.admin.get<Page<TicketView>>('/tickets', query);
  const rows = page.items.map((ticket) => [
    String(ticket.id),
    statusOf(ticket),
    oneLine(ticket.repository),
    ticket.pullRequests.map(({ reference }) => reference).join(' '),
    formatTime(ticket.updatedAt),
    oneLine(ticket.title),
  ]);
  const more = page.nextCursor
    ? `\n${rows.length} of ${page.total}${page.totalIsExact ? '' : '+'}. Narrow it with --state or --search, or raise --limit.`
    : '';
  remote.print(
    page,
    rows.length > 0
      ? table(['ID', 'STAGE', 'REPOSITORY', 'PR', 'UPDATED', 'TITLE'], rows) + more
      : 'No Tickets.',
  );
}

export async function showTicket(remote: Remote, id: number): Promise<void> {
  const ticket = await remote.admin.get<TicketDetailView>(`/tickets/${id}`);
  const { mandate, question, usage } = ticket;
  const about = labelledLines([
    ['Stage', statusOf(ticket)],
    ['Question', question && [question.text, ...question.choices].join('\n- ')],
    ['Report', ticket.summary],
    ['Findings', describeFindings(ticket.reviews)],
    ['Scope', mandate.scope],
    ['Requester', ticket.requester],
    ['Admitted', mandate.basis],
    ticket.kind === 'review'
      ? ['Review in', ticket.repository]
      : ['Branch', `${ticket.branch} in ${ticket.repository}`],
    ['PR', ticket.pullRequests.map(({ url, state }) => `${url} (${state})`).join('\n')],
    ['Linked', ticket.linked.map(describeLinked).join('\n')],
    ['Plan', describePlan(ticket.plan)],
    ['Proof', describeProof(ticket.proofs)],
    ['Network', describeNetwork(ticket)],
    ['Spend', describeSpend(usage)],
    ['Accepted', formatTime(ticket.createdAt)],
    ['Next', remote.ask ? `superagent ask --ticket ${id} "…"` : nextCommand(ticket)],
    ['Panel', remote.ask ? null : `${remote.admin.url}/execution/${id}`],
  ]);
  remote.print(ticket, `${paint('bold', `Ticket ${id}: ${oneLine(ticket.title)}`)}\n${about}`);
}

export function statusOf({ stageLabel, outcome }: TicketView): string {
  return stageLabel ?? `Ended: ${String(outcome)}`;
}

function describeLinked(ticket: TicketView): string {
  const urls = ticket.pullRequests.map(({ url }) => ` ${url}`).join('');
  return `Ticket ${ticket.id} in ${oneLine(ticket.repository)} (${statusOf(ticket)})${urls}`;
}

function describeFindings(reviews: TicketDetailView['reviews']): string {
  return reviews
    .flatMap(({ findings }) => findings)
    .map((one) => {
      const fate = one.posted ? one.state : `not posted: ${one.state}`;
      return `${oneLine(describePlace(one))} (${one.severity}, ${fate}) ${one.title}`;
    })
    .join('\n');
}

function describeNetwork({ network, hosts }: TicketDetailView): string {
  const tried = hosts.map(({ host, verdicts, opened, listed }) => {
    const facts = [...verdicts, opened && 'opened by a person', listed && 'in the settings'];
    return `${host} (${facts.filter(Boolean).join(', ')})`;
  });
  const unfenced = 'set to filtered, but not fenced on this replica';
  return [network === 'unfenced' ? unfenced : network, ...tried].join('\n- ');
}

function nextCommand({ id, stage, canRetry }: TicketView): string | null {
  if (stage === 'answer') return `superagent say ${id} "…"`;
  return canRetry ? `superagent retry ${id}` : null;
}
