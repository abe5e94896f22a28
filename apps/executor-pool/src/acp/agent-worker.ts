import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Tool } from '#agent';
import type { AgentSettings } from '#contracts';
import type { Ticket } from '#domain';
import { isStoreOutage } from '#store';
import { explainBreach } from '#workspace';
import { Drain } from '../executor/drain.js';
import type { Inbox } from '../executor/inbox.js';
import type { Runtime } from '../executor/runtime.js';
import { hostNote } from '../session/fence.js';
import { fitInstructions, contextSpace } from '../session/fitting.js';
import { prompt } from '../session/prompts.js';
import type { Session } from '../session/session.js';
import type { Workspace } from '../workspaces/workspaces.js';
import { AgentConnection } from './agent-connection.js';
import { AgentKilled, AgentOverLimit } from './agent-process.js';
import { readBookmark, writeBookmark, type Bookmark } from './bookmark.js';
import { blocksOf, catchUp, fitPrompt, inputsAfter } from './briefing.js';
import { Gateway } from './gateway.js';
import { mcpRoute } from './mcp.js';
import { ModelProxy, type ProxyParts } from './model-proxy.js';
import { Recorder } from './recorder.js';

const RESTARTS = 2;
const OUTAGE_PAUSE_MS = 1000;

export interface AgentParts extends Omit<ProxyParts, 'signal' | 'fail'> {
  agent: AgentSettings;
  ticket: Ticket;
  workspace: Workspace;
  instructions: string;
  /** These are the host's tools. The agent has its own shell and file tools. */
  tools: Tool[];
  inbox: Inbox;
  openSession: () => Promise<Session>;
  handsOver: () => Promise<boolean>;
}

interface Run {
  connection: AgentConnection;
  session: Session;
  signal: AbortSignal;
  fail: (error: unknown) => void;
}

/**
 * Runs the team's own agent over the Agent Client Protocol. Its process lives as long as the Ticket
 * holds the slot.
 */
export class AgentWorker implements Runtime {
  readonly drain = new Drain();
  readonly notes: string[] = [];
  private readonly bookmarkFile: string;

  constructor(private readonly parts: AgentParts) {
    this.bookmarkFile = join(dirname(parts.workspace.logs), 'agent.json');
  }

  async work(cancelled: AbortSignal): Promise<string> {
    const signal = AbortSignal.any([cancelled, this.drain.signal]);
    for (let kills = 0; ;) {
      try {
        return await this.run(signal);
      } catch (error) {
        this.drain.toolsFinished();
        signal.throwIfAborted();
        if (isStoreOutage(error)) await sleep(OUTAGE_PAUSE_MS, null, { signal });
        else if (!(error instanceof AgentKilled) || ++kills > RESTARTS) throw error;
        const note = prompt('notes/agent-restarted');
        if (!this.notes.includes(note)) this.notes.push(note);
        if (error instanceof AgentOverLimit) this.notes.push(explainBreach(error.breach));
      }
    }
  }

  async storeNotes(): Promise<void> {
    if (this.notes.length > 0) await this.flushNotes(await this.parts.openSession());
  }

  private async run(cancelled: AbortSignal): Promise<string> {
    const { agent, ticket, workspace, tools, secrets, inbox, openSession, handsOver } = this.parts;
    const session = await openSession();
    const ending = new AbortController();
    const signal = AbortSignal.any([cancelled, ending.signal]);
    const fail = (error: unknown): void => ending.abort(error);
    const proxy = new ModelProxy({ ...this.parts, signal, fail });
    using gateway = await Gateway.start(workspace.directory, {
      model: proxy.route,
      mcp: mcpRoute(tools, secrets, signal),
    });
    await using connection = new AgentConnection({
      ...agent,
      directory: workspace.directory,
      env: { ...workspace.shellEnvironment, ...proxy.environment(gateway) },
      gateway,
      signal,
    });

    try {
      const earlier = await readBookmark(this.bookmarkFile, ticket);
      const opened = await connection.open(earlier?.sessionId);
      const { instructions = '', given = 0 } = (opened === 'loaded' && earlier) || {};
      const { triggerId: request, epoch } = ticket;
      let bookmark = { request, epoch, sessionId: connection.sessionId, instructions, given };
      for (;;) {
        const turn = await this.turn({ connection, session, signal, fail }, bookmark);
        bookmark = turn.bookmark;
        if ((await handsOver()) || !inbox.holdsWakingInput) return turn.lastWords;
      }
    } finally {
      ending.abort(new Error('The turn is over.'));
      await proxy.untilCounted();
    }
  }

  private async turn(
    { connection, session, signal, fail }: Run,
    before: Bookmark,
  ): Promise<{ lastWords: string; bookmark: Bookmark }> {
    const { model, workspace, secrets, inbox, tools } = this.parts;
    await this.flushNotes(session);
    await inbox.collect();
    await inbox.emptyInto(session);

    const { history } = session;
    const instructions = fitInstructions(secrets.redact(this.parts.instructions), model);
    const bookmark = { ...before, instructions, given: session.lastNumber };
    const inputs = before.given === 0 ? catchUp(history) : inputsAfter(history, before.given);
    if (inputs.length === 0) inputs.push(hostNote('Carry on.'));
    const blocks = blocksOf(
      fitPrompt(inputs, contextSpace(model, instructions, tools)),
      connection,
    );
    if (before.instructions !== instructions) blocks.unshift({ type: 'text', text: instructions });

    // The agent does not wait for its steps to be stored. The first failure ends its run.
    let stored: Promise<unknown> | undefined;
    const recorder = new Recorder({
      model: model.name,
      directory: workspace.directory.path,
      write: (entry) => {
        // The bookmark is written at the first reply, since only a reply shows that the agent has
        // the prompt.
        stored ??= writeBookmark(this.bookmarkFile, bookmark);
        stored = stored.then(() => session.append(entry));
        stored.catch(fail);
      },
    });
    try {
      const stopReason = await connection.prompt(blocks, (update) => {
        recorder.add(update);
        if (recorder.isActing) this.drain.toolStarted();
        else this.drain.toolsFinished();
      });
      signal.throwIfAborted();
      const cutShort = stopReason === 'end_turn' ? '' : `The agent stopped: ${stopReason}. `;
      return { lastWords: cutShort + recorder.end(), bookmark };
    } finally {
      recorder.closeCalls();
      await stored;
    }
  }

  private async flushNotes(session: Session): Promise<void> {
    for (const note of this.notes.splice(0)) await session.append(hostNote(note));
  }
}
