import { EventEmitter } from 'node:events';
import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { IsNull, MoreThanOrEqual, Not } from 'typeorm';
import type { HistoryEntry } from '#contracts';
import type { Ticket } from '#domain';
import { localEvent } from '#platforms';
import {
  byId,
  executorSessionId,
  modelOutages,
  readHistory,
  rows,
  storeEvent,
  TABLES,
  type Db,
} from '#store';
import { Refused, type AdminClient } from '../admin-client.js';
import { oneLine, type Narrator } from '../narrator.js';
import { printable } from '../terminal.js';
import { Heartbeat } from './heartbeat.js';
import { activityOf, finalTextOf, linesOf } from './progress.js';
import type { AskResult } from './result.js';

const POLL_MS = 200;

export interface Ending extends Pick<AskResult, 'outcome' | 'message'> {
  ticket: Ticket | null;
}

/**
 * Follows one request to its end. It reads the store to report progress, and makes changes only as
 * a client or a Source would.
 */
export class Follower extends EventEmitter<{ ticket: [id: number] }> {
  private ticketId: number | null = null;
  private triggerId: string | null = null;
  private readonly heartbeat: Heartbeat;
  private readonly printed = new Set<string>();
  /** Records how much the Ticket had stored when the user last wrote to it. */
  private before = { entries: 0, reports: 0 };
  /** Holds the history entries that have been added since then. */
  private entries: HistoryEntry[] = [];
  private lastReply = '';

  constructor(
    private readonly db: Db,
    private readonly admin: AdminClient,
    narrator: Pick<Narrator, 'say'>,
    private readonly interrupted: AbortSignal,
    /** Somebody is at the terminal to answer the Ticket's questions. */
    private readonly mayPrompt: boolean,
  ) {
    super();
    this.heartbeat = new Heartbeat(narrator);
  }

  async request(repository: string, text: string): Promise<Ending> {
    const body = { repository, text };
    const { triggerId } = await this.admin.send<{ triggerId: string }>('POST', '/requests', body);
    this.triggerId = triggerId;
    return this.follow();
  }

  async resume(ticketId: number, text: string): Promise<Ending> {
    for (const { id } of await this.db.findBy(TABLES.message, { ticketId })) this.printed.add(id);
    await this.write(ticketId, text);
    await this.trackTicket(ticketId);
    return this.follow();
  }

  /**
   * Stops whatever is at work, and waits until its commands and model calls have ended. That includes
   * a Ticket that was made just as its request was given up, which a spent budget would hold for ever.
   */
  async stopAll(signal: AbortSignal): Promise<void> {
    for (let busy; (busy = await this.busyTickets()).length > 0;) {
      for (const { id, outcome } of busy) if (!outcome) await this.stop(id);
      await sleep(POLL_MS, null, { signal });
    }
  }

  private busyTickets(): Promise<Ticket[]> {
    return this.db.findBy(TABLES.ticket, { slot: Not('none' as const) });
  }

  private async trackTicket(id: number): Promise<void> {
    this.ticketId = id;
    const { title } = await this.db.findOneByOrFail(TABLES.ticket, { id });
    this.heartbeat.say(`Ticket ${id}`, oneLine(title));
    this.emit('ticket', id);
  }

  private async follow(): Promise<Ending> {
    while (!this.interrupted.aborted) {
      const ending = await (this.ticketId === null
        ? this.pollRequest()
        : this.pollTicket(this.ticketId));
      if (ending) return ending;
      // Tickets from an earlier run are stopped, or they would work and spend with nobody watching.
      for (const { id, triggerId, outcome } of await this.busyTickets())
        if (!outcome && id !== this.ticketId && triggerId !== this.triggerId) await this.stop(id);
      await sleep(POLL_MS, null, { signal: this.interrupted }).catch(() => null);
    }

    if (this.ticketId === null) await this.pollRequest();
    if (this.ticketId === null) return this.giveUp('stopped', 'Stopped.');
    await this.stop(this.ticketId);
    const ticket = await this.db.findOneBy(TABLES.ticket, { id: this.ticketId });
    return { outcome: 'stopped', ticket, message: 'Stopped.' };
  }

  private async pollRequest(): Promise<Ending | null> {
    const trigger = await this.db.findOneBy(TABLES.trigger, { id: String(this.triggerId) });
    const isOwned = trigger?.disposition === 'delivered' && trigger.ownerIds.length > 0;
    if (!trigger || trigger.disposition === 'pending' || trigger.awaitsEval || isOwned) {
      // No work has been done yet, so a wrong key is reported at once instead of being waited out.
      const [problem] = await this.problems();
      this.heartbeat.during('for the model to read the request');
      return problem ? this.giveUp('failed', await this.withFix(problem)) : null;
    }
    const ticketId = trigger.ticketIds.find((id) => !trigger.handedBackBy.includes(id));
    if (ticketId !== undefined) {
      await this.trackTicket(ticketId);
      return null;
    }

    const answer = await this.db.findOneBy(TABLES.message, {
      threadId: trigger.threadId,
      ticketId: IsNull(),
      createdAt: MoreThanOrEqual(trigger.receivedAt),
    });
    if (answer) return { outcome: 'answered', ticket: null, message: answer.text };
    // A lesson is answered for once it has been pushed.
    if (trigger.decision === 'remember' && !this.interrupted.aborted) return null;
    const outcome = trigger.disposition === 'evaluated' ? 'ignored' : 'failed';
    return { outcome, ticket: null, message: trigger.reason };
  }

  /** An undecided request is withdrawn, or the next run would make a Ticket of it. */
  private async giveUp(outcome: 'failed' | 'stopped', message: string): Promise<Ending> {
    const request = await this.db.findOneBy(TABLES.trigger, { id: String(this.triggerId) });
    if (request?.awaitsEval) {
      const { id, threadId, text } = request;
      const { repository } = await byId(this.db, TABLES.thread, threadId);
      const withdraws = { id, threadId };
      await storeEvent(
        this.db,
        localEvent({ key: `${id} withdrawn`, repository, text, withdraws }),
      );
    }
    return { outcome, ticket: null, message };
  }

  /**
   * The Overview's message says that work is waiting for the model, which is untrue of an abandoned
   * request.
   */
  private async withFix(problem: string): Promise<string> {
    const [outage] = await modelOutages(this.db);
    return outage
      ? `${outage.model} did not answer: ${outage.error}\nCheck its key, its name and its address, and ask again.`
      : problem;
  }

  private async pollTicket(id: number): Promise<Ending | null> {
    const ticket = await this.db.findOneByOrFail(TABLES.ticket, { id });
    await this.printProgress(ticket);
    if (ticket.slot !== 'none') {
      this.heartbeat.during(ticket.slot === 'held' ? activityOf(this.entries) : 'for a slot');
      return null;
    }

    const handedBack = {
      ticketId: id,
      triggerId: String(this.triggerId),
      state: 'handed-back',
    } as const;
    if (await this.db.existsBy(TABLES.ownership, handedBack)) {
      this.heartbeat.say('Note', `That is beyond Ticket ${id}, so it is taken as a new request.`);
      this.ticketId = null;
      this.startFrom({ entries: 0, reports: 0 });
      return null;
    }

    const ending = await this.endingOf(ticket);
    const answer = ticket.outcome === null && this.mayPrompt && (await this.prompt(ending));
    if (!answer) return this.interrupted.aborted ? null : ending;
    await this.write(id, ticket.question?.choices[Number(answer) - 1] ?? answer);
    return null;
  }

  private async printProgress({ id: ticketId, slot }: Ticket): Promise<void> {
    const isNew = (key: string): boolean =>
      !this.printed.has(key) && Boolean(this.printed.add(key));
    const sessionId = executorSessionId(ticketId);
    const read = this.before.entries + this.entries.length;
    const news = `SELECT FROM history WHERE session_id = $1 OFFSET $2 LIMIT 1`;
    const hasNews = (await rows(this.db, news, [sessionId, read])).length > 0;
    for (const { entry } of hasNews ? (await readHistory(this.db, sessionId)).slice(read) : []) {
      this.entries.push(entry);
      for (const line of linesOf(entry, this.entries)) this.heartbeat.say(...line);
    }

    const inOrder = { where: { ticketId }, order: { createdAt: 'ASC' } } as const;
    for (const { id, kind, text } of await this.db.find(TABLES.message, inOrder)) {
      if (kind === 'result' || kind === 'question' || !isNew(id)) continue;
      this.heartbeat.say('Superagent', printable(text));
      this.lastReply = text;
    }
    for (const problem of await this.problems())
      if (isNew(problem)) this.heartbeat.say('Problem', oneLine(problem));
    // Its figures keep changing, so it is said only once.
    const [shortage] = slot === 'awaited' ? await this.problems(['disk']) : [];
    if (shortage && isNew('disk')) this.heartbeat.say('Problem', oneLine(shortage));
  }

  private async endingOf(ticket: Ticket): Promise<Ending> {
    const { id: ticketId, outcome, stage, question, reportCount } = ticket;
    const report = await this.db.findOne(TABLES.report, {
      where: { ticketId },
      order: { number: 'DESC' },
    });
    // A Ticket that was only asked a question may answer without a new Report.
    const answer =
      reportCount === this.before.reports && (this.lastReply || finalTextOf(this.entries));
    const choices = question?.choices.map((choice, index) => `${index + 1}. ${choice}`).join('\n');
    const message = [answer || report?.summary, question?.text, choices]
      .filter(Boolean)
      .join('\n\n');
    if (outcome === 'dropped' || outcome === 'stopped') return { outcome, ticket, message };
    if (outcome) return { outcome: 'completed', ticket, message };
    const stuck = stage === 'failed' || stage === 'blocked';
    return { outcome: stuck ? stage : 'waiting', ticket, message };
  }

  /**
   * Returns an empty string if the user does not answer. The terminal does the line editing, so
   * Ctrl-C stays a signal.
   */
  private async prompt({ message }: Ending): Promise<string> {
    process.stderr.write(`\n${printable(message)}\n\nYour answer (Enter to leave it for now): `);
    const lines = createInterface({ input: process.stdin, signal: this.interrupted });
    for await (const line of lines) {
      lines.close();
      return line.trim();
    }
    return '';
  }

  private async problems(kinds = ['model', 'budget', 'effect']): Promise<string[]> {
    const { problems } = await this.admin.send<{
      problems: { kind: string; severity: string; message: string }[];
    }>('GET', '/overview');
    return problems
      .filter(({ kind, severity }) => severity === 'problem' && kinds.includes(kind))
      .map(({ message }) => message);
  }

  private async write(ticketId: number, text: string): Promise<void> {
    const { reportCount } = await this.db.findOneByOrFail(TABLES.ticket, { id: ticketId });
    const history = await readHistory(this.db, executorSessionId(ticketId));
    this.startFrom({ entries: history.length, reports: reportCount });
    await this.admin.send('POST', `/tickets/${ticketId}/resume`, { text });
    const { triggerIds } = await this.db.findOneOrFail(TABLES.input, {
      where: { ticketId, kind: 'follow-up' },
      order: { number: 'DESC' },
    });
    this.triggerId = triggerIds[0] ?? null;
  }

  private startFrom(before: Follower['before']): void {
    this.heartbeat.restart();
    this.before = before;
    this.entries = [];
    this.lastReply = '';
  }

  /** A refusal is ignored, since the Ticket may have ended by itself meanwhile. */
  async stop(ticketId: number): Promise<void> {
    await this.admin.send('POST', `/tickets/${ticketId}/stop`).catch((error: unknown) => {
      if (!(error instanceof Refused)) throw error;
    });
  }
}
