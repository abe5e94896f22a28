import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { IsNull, Not } from 'typeorm';
import type { Ticket } from '#domain';
import { executorSessionId, readHistory, rows, TABLES, type Db } from '#store';
import { Refused, type AdminClient } from '../admin-client.js';
import { describeStep } from '../describe-step.js';
import { oneLine, type Narrator } from '../narrator.js';
import { printable } from '../terminal.js';
import type { AskResult } from './result.js';

const LOOK_MS = 200;

export interface Ending extends Pick<AskResult, 'outcome' | 'message'> {
  ticket: Ticket | null;
}

/** Sees one request through: it reads the store to tell what happens, and acts only by the admin API. */
export class Follower {
  private ticketId: number | null = null;
  private triggerId: string | null = null;
  private entriesTold = 0;
  private readonly told = new Set<string>();

  constructor(
    private readonly db: Db,
    private readonly admin: AdminClient,
    private readonly narrator: Narrator,
    private readonly interrupted: AbortSignal,
  ) {}

  async request(repository: string, text: string): Promise<Ending> {
    const body = { repository, text };
    const { triggerId } = await this.admin.send<{ triggerId: string }>('POST', '/requests', body);
    this.triggerId = triggerId;
    return this.follow();
  }

  async resume(ticketId: number, text: string): Promise<Ending> {
    this.ticketId = ticketId;
    this.entriesTold = (await readHistory(this.db, executorSessionId(ticketId))).length;
    for (const { id } of await this.db.findBy(TABLES.message, { ticketId })) this.told.add(id);
    await this.write(ticketId, text);
    return this.follow();
  }

  private async follow(): Promise<Ending> {
    while (!this.interrupted.aborted) {
      const ending = await (this.ticketId === null
        ? this.lookAtRequest()
        : this.lookAtTicket(this.ticketId));
      if (ending) return ending;
      // What an earlier run left behind would otherwise work, and spend, with nobody watching.
      for (const { id, triggerId } of await this.db.findBy(TABLES.ticket, {
        outcome: IsNull(),
        slot: Not('none' as const),
      })) {
        if (id !== this.ticketId && triggerId !== this.triggerId) await this.stop(id);
      }
      await sleep(LOOK_MS, null, { signal: this.interrupted }).catch(() => null);
    }

    if (this.ticketId === null) await this.lookAtRequest();
    if (this.ticketId === null) return { outcome: 'stopped', ticket: null, message: 'Stopped.' };
    await this.stop(this.ticketId);
    const ticket = await this.db.findOneBy(TABLES.ticket, { id: this.ticketId });
    return { outcome: 'stopped', ticket, message: 'Stopped.' };
  }

  private async lookAtRequest(): Promise<Ending | null> {
    const trigger = await this.db.findOneBy(TABLES.trigger, { id: String(this.triggerId) });
    if (!trigger || trigger.disposition === 'pending') {
      // Nothing is done yet, so a wrong key is better said now than waited out.
      const [problem] = await this.problems();
      return problem ? { outcome: 'failed', ticket: null, message: problem } : null;
    }
    this.ticketId = trigger.ticketIds[0] ?? null;
    if (this.ticketId !== null) return null;

    const answer = await this.db.findOneBy(TABLES.message, { threadId: trigger.threadId });
    if (answer) return { outcome: 'answered', ticket: null, message: answer.text };
    const outcome = trigger.disposition === 'evaluated' ? 'ignored' : 'failed';
    return { outcome, ticket: null, message: trigger.reason };
  }

  private async lookAtTicket(id: number): Promise<Ending | null> {
    const ticket = await this.db.findOneByOrFail(TABLES.ticket, { id });
    await this.tellProgress(ticket);
    if (ticket.slot !== 'none') return null;

    const ending = await this.endingOf(ticket);
    const answer = ticket.outcome === null && process.stdin.isTTY && (await this.prompt(ending));
    if (!answer) return this.interrupted.aborted ? null : ending;
    await this.write(id, ticket.question?.choices[Number(answer) - 1] ?? answer);
    return null;
  }

  private async tellProgress({ id: ticketId }: Ticket): Promise<void> {
    const tell = (key: string, who: string, what: string): void => {
      if (!this.told.has(key)) this.narrator.say(who, oneLine(what));
      this.told.add(key);
    };
    for (const { id, kind, text } of await this.db.findBy(TABLES.message, { ticketId }))
      if (kind !== 'result' && kind !== 'question') tell(id, 'Superagent', text);
    for (const problem of await this.problems()) tell(problem, 'Problem', problem);

    const sessionId = executorSessionId(ticketId);
    const news = `SELECT FROM history WHERE session_id = $1 AND number > $2`;
    if ((await rows(this.db, news, [sessionId, this.entriesTold])).length === 0) return;
    const entries = (await readHistory(this.db, sessionId)).map(({ entry }) => entry);
    for (const entry of entries.slice(this.entriesTold))
      if (entry.role === 'result') this.narrator.say('Executor', describeStep(entry, entries));
    this.entriesTold = entries.length;
  }

  private async endingOf(ticket: Ticket): Promise<Ending> {
    const { id: ticketId, outcome, stage, question } = ticket;
    const report = await this.db.findOne(TABLES.report, {
      where: { ticketId },
      order: { number: 'DESC' },
    });
    const choices = question?.choices.map((choice, index) => `${index + 1}. ${choice}`).join('\n');
    const message = [report?.summary, question?.text, choices].filter(Boolean).join('\n\n');
    if (outcome === 'dropped' || outcome === 'stopped') return { outcome, ticket, message };
    if (outcome) return { outcome: 'completed', ticket, message };
    const stuck = stage === 'failed' || stage === 'blocked';
    return { outcome: stuck ? stage : 'waiting', ticket, message };
  }

  /** Empty if the user would rather leave it. The terminal does the line editing, so Ctrl-C stays a signal. */
  private async prompt({ message }: Ending): Promise<string> {
    process.stderr.write(`\n${printable(message)}\n\nYour answer (Enter to leave it for now): `);
    const lines = createInterface({ input: process.stdin, signal: this.interrupted });
    for await (const line of lines) {
      lines.close();
      return line.trim();
    }
    return '';
  }

  private async problems(): Promise<string[]> {
    const { problems } = await this.admin.send<{
      problems: { kind: string; severity: string; message: string }[];
    }>('GET', '/overview');
    return problems
      .filter(({ kind, severity }) => severity === 'problem' && ['model', 'budget'].includes(kind))
      .map(({ message }) => message);
  }

  private async write(ticketId: number, text: string): Promise<void> {
    await this.admin.send('POST', `/tickets/${ticketId}/messages`, { text });
  }

  /** It may have ended by itself meanwhile. */
  private async stop(ticketId: number): Promise<void> {
    await this.admin.send('POST', `/tickets/${ticketId}/stop`).catch((error: unknown) => {
      if (!(error instanceof Refused)) throw error;
    });
  }
}
