import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Model, Tool } from '#agent';
import { repositorySettings, Secrets, type Settings } from '#contracts';
import { handsOver, type Ticket } from '#domain';
import { CommandClient } from '#queues';
import { Platforms } from '#platforms';
import { byId, executorSessionId, readTeamPrompts, readTicketState, TABLES } from '#store';
import { describeLinks } from '../links/linked-work.js';
import { TeamTools } from '../mcp/team-tools.js';
import { Prover } from '../proofs/prover.js';
import { reviewerInstructions } from '../reviews/instructions.js';
import { Budgets } from '../session/budgets.js';
import { prompt } from '../session/prompts.js';
import { Providers } from '../session/providers.js';
import type { Meter, Session } from '../session/session.js';
import { Sessions } from '../session/sessions.js';
import { CleanCopies } from '../workspaces/clean-copies.js';
import { Origins } from '../workspaces/origins.js';
import { Workspaces } from '../workspaces/workspaces.js';
import { BackgroundJobs } from './background-jobs.js';
import { Executor } from './executor.js';
import { FolderInstructions } from './folder-instructions.js';
import { FreshContext } from './fresh-context.js';
import { HeadStarts } from './head-starts.js';
import { Inbox } from './inbox.js';
import { executorInstructions } from './instructions.js';
import type { Runtime } from './runtime.js';
import { fileTools } from './tools/files.js';
import { hostTools } from './tools/host-tools.js';
import type { ToolContext } from './tools/tool-context.js';
import { withRateLimitRetry } from './tools/rate-limit-retry.js';
import { shellTools } from './tools/shell.js';
import { subagentTool } from './tools/subagent.js';
import { Worker } from './worker.js';

/**
 * An external agent's model calls are counted by the proxy, so they are not counted again from its
 * history.
 */
const UNMETERED: Meter = { admit: () => Promise.resolve(), record: () => Promise.resolve() };

interface Lifetime {
  launching: AbortSignal;
  /** This aborts when the Executor must stop, during its launch or after it. */
  working: AbortSignal;
  ended: Promise<unknown>;
}

/** Assembles an Executor from its directory, Session, instructions, Inputs and tools. */
@Injectable()
export class Launcher {
  constructor(
    private readonly database: DataSource,
    private readonly workspaces: Workspaces,
    private readonly origins: Origins,
    private readonly cleanCopies: CleanCopies,
    private readonly backgroundJobs: BackgroundJobs,
    private readonly headStarts: HeadStarts,
    private readonly teamTools: TeamTools,
    private readonly sessions: Sessions,
    private readonly budgets: Budgets,
    private readonly providers: Providers,
    private readonly commands: CommandClient,
    private readonly platforms: Platforms,
    private readonly secrets: Secrets,
  ) {}

  async start(
    ticket: Ticket,
    allSettings: Settings,
    { launching: signal, working, ended }: Lifetime,
  ): Promise<Executor> {
    const { commands, platforms, secrets, sessions, budgets, providers } = this;
    const db = this.database.manager;
    const settings = allSettings.execution;
    const [state, team] = await Promise.all([readTicketState(db, ticket), readTeamPrompts(db)]);
    const sessionId = executorSessionId(ticket.id);
    const model = await sessions.modelOf(sessionId, settings.model, state.assignment.model);
    const inbox = new Inbox({ db, platforms, ticket, seesImages: model.seesImages });
    const repository = repositorySettings(allSettings, ticket.repository);
    const { agent } = repository;
    const meter = budgets.forTicket(ticket, 'executor');
    const load = (counting: Meter) => (): Promise<Session> =>
      sessions.load(sessionId, model, { ticketId: ticket.id, epoch: ticket.epoch }, counting);

    await inbox.collect();
    const wakeUp = { state, model, meter, inbox, openSession: load(meter), signal: working, ended };
    const earlyCall = agent ? null : await this.headStarts.begin(wakeUp);
    const workspace = await this.workspaces.open(state, allSettings, {
      signal,
      killJobs: () => this.backgroundJobs.killFor(ticket.id),
    });
    inbox.setPrepared(workspace.prepared);

    const forge = platforms.forge(ticket.repository);
    const jobs = this.backgroundJobs.enter(ticket.id, workspace.logs);
    const context: ToolContext = {
      db,
      commands,
      platforms,
      secrets,
      forge,
      model,
      freshContext: new FreshContext({
        model,
        providers,
        settings,
        openSession: () =>
          sessions.inMemory(randomUUID(), model, budgets.forTicket(ticket, 'subagent')),
      }),
      prover: new Prover(this.cleanCopies),
      ticket,
      workspace,
      origins: this.origins,
      settings,
      jobs,
      inbox,
      tell: (note) => worker.notes.push(note),
    };
    const toolset = await this.teamTools.open(context, allSettings, signal);
    const folders = new FolderInstructions(workspace);
    const runtime = agent ? 'acp' : 'built-in';
    const parts = {
      model,
      providers,
      inbox,
      instructions:
        ticket.kind === 'review'
          ? reviewerInstructions(ticket, workspace, { ...team, runtime })
          : executorInstructions(ticket, workspace, forge, {
              team,
              runtime,
              repository,
              links: await describeLinks(context),
            }),
      handsOver: async () => handsOver(await byId(db, TABLES.ticket, ticket.id)),
    };

    const tools = [
      ...(agent ? [] : this.sandboxTools(context, model)).map((tool) => folders.watch(tool)),
      ...hostTools(context),
      ...toolset.tools,
    ].map(withRateLimitRetry);
    void ended.then(() => this.headStarts.remember(ticket, { ...parts, tools }));

    // This is imported lazily, so a team with no agent of its own spends no memory on the protocol
    // libraries.
    const worker: Runtime = agent
      ? new (await import('../acp/agent-worker.js')).AgentWorker({
          ...parts,
          agent,
          workspace,
          secrets,
          meter,
          ticket,
          probeSeconds: settings.providerProbeSeconds,
          tools,
          openSession: load(UNMETERED),
        })
      : new Worker({
          ...parts,
          settings,
          jobs,
          self: null,
          tools,
          earlyCall,
          openSession: async () => folders.follow(await load(meter)()),
        });
    folders.on('found', context.tell);
    if (workspace.remoteUnread) context.tell(prompt('notes/not-fetched'));
    worker.notes.push(...toolset.notes);
    return new Executor(worker, context, toolset);
  }

  private sandboxTools(context: ToolContext, model: Model): Tool[] {
    const { sessions, budgets, providers } = this;
    const openSession = (name: string): Session =>
      sessions.inMemory(name, model, budgets.forTicket(context.ticket, 'subagent'));
    return [
      ...shellTools(context, null),
      ...fileTools(context),
      subagentTool(context, { model, providers, openSession }),
    ];
  }
}
