import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Counter, Registry } from 'prom-client';
import type { EarlyCall, Model } from '#agent';
import { expectsNoNews, type TicketState } from '#domain';
import { Logger } from '#service';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';
import type { Meter, Preamble, Session } from '../session/session.js';
import type { Inbox } from './inbox.js';

const MAX_REMEMBERED = 100;
/** An early call never waits for a budget to have room. */
const WITHOUT_WAITING = AbortSignal.abort();

interface WakeUp {
  state: TicketState;
  model: Model;
  meter: Meter;
  inbox: Inbox;
  openSession: () => Promise<Session>;
  signal: AbortSignal;
  ended: Promise<unknown>;
}

/**
 * A launch reads the remote before its turn begins, and in a live conversation it seldom finds news.
 * So the model starts on a person's follow-up meanwhile, with the last turn's instructions and
 * tools. Nothing of that reply is stored or done unless the turn's real request is the same.
 */
@Injectable()
export class HeadStarts {
  private readonly lastTurns: LRUCache<number, Preamble & { epoch: number }> | null;
  private readonly calls: Counter;

  constructor(
    @Inject(POOL_CONFIG) { headStartMs: ttl }: ExecutorPoolConfig,
    private readonly log: Logger,
    registry: Registry,
  ) {
    this.lastTurns = ttl ? new LRUCache({ max: MAX_REMEMBERED, ttl, ttlAutopurge: true }) : null;
    this.calls = new Counter({
      name: 'superagent_head_starts_total',
      help: 'Model calls that were made while the remote was being read, by whether the reply was used.',
      labelNames: ['used'],
      registers: [registry],
    });
  }

  remember({ id, epoch }: TicketState['ticket'], { instructions, tools }: Preamble): void {
    // The tools themselves would keep the whole Executor in memory.
    const declared = tools.map(({ name, description, parameters }) => ({
      name,
      description,
      parameters,
    }));
    this.lastTurns?.set(id, { epoch, instructions, tools: declared });
  }

  /** Returns null if the model should wait for the remote to be read. */
  async begin(wakeUp: WakeUp): Promise<EarlyCall | null> {
    const { state, model, meter, inbox, openSession, signal, ended } = wakeUp;
    const { id: ticketId, epoch } = state.ticket;
    const last = this.lastTurns?.get(ticketId);
    // A launch that is tried again gets no second call.
    this.lastTurns?.delete(ticketId);
    if (last?.epoch !== epoch - 1 || !expectsNoNews(state)) return null;

    // The turn itself meets a spent budget or an outage again, and knows what to do about it.
    const call = await Promise.all([openSession(), meter.admit(model, WITHOUT_WAITING)])
      .then(([session]) => session.callEarly(last, inbox.entries, signal))
      .catch(() => null);
    if (!call) return null;
    void ended.then(() => call.abandon());
    this.account(call, wakeUp).catch((error: unknown) =>
      this.log.warn({ error, ticketId }, 'An unused model call was not counted'),
    );
    return call;
  }

  /** A reply that is used is counted when it is stored. */
  private async account(call: EarlyCall, { model, meter }: WakeUp): Promise<void> {
    const used = await call.taken;
    this.calls.inc({ used: String(used) });
    const wasted = !used && (await call.usage());
    if (wasted) await meter.record(model.name, wasted);
  }
}
