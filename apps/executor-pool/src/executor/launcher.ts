import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Secrets } from '#contracts';
import { handsOver, type Ticket } from '#domain';
import { CommandClient } from '#queues';
import { Platforms } from '#sources';
import { executorSessionId, readSettings, readTeamPrompts, readTicketState, TABLES } from '#store';
import { Budgets } from '../session/budgets.js';
import { Providers } from '../session/providers.js';
import { Sessions } from '../session/sessions.js';
import { Workspaces } from '../workspaces/workspaces.js';
import { Backgrounds } from './backgrounds.js';
import { Executor } from './executor.js';
import { Inbox } from './inbox.js';
import { executorInstructions } from './instructions.js';
import { autoMergeTool } from './tools/auto-merge.js';
import { rerunTool } from './tools/ci.js';
import { conversationTools } from './tools/conversation.js';
import { fileTools } from './tools/files.js';
import { gitTools } from './tools/git.js';
import { patient } from './tools/patient.js';
import { pullRequestTool } from './tools/pull-request.js';
import { reportTool } from './tools/report.js';
import { shellTools } from './tools/shell.js';
import { subagentTool } from './tools/subagent.js';
import { Worker } from './worker.js';

/** Puts an Executor together: its directory, Session, instructions, Inputs and tools. */
@Injectable()
export class Launcher {
  constructor(
    private readonly database: DataSource,
    private readonly workspaces: Workspaces,
    private readonly backgrounds: Backgrounds,
    private readonly sessions: Sessions,
    private readonly budgets: Budgets,
    private readonly providers: Providers,
    private readonly commands: CommandClient,
    private readonly platforms: Platforms,
    private readonly secrets: Secrets,
  ) {}

  async start(ticket: Ticket, signal: AbortSignal): Promise<Executor> {
    const { commands, platforms, secrets, sessions, budgets, providers } = this;
    const db = this.database.manager;
    const allSettings = await readSettings(db);
    const settings = allSettings.execution;
    const state = await readTicketState(db, ticket);
    const sessionId = executorSessionId(ticket.id);
    const model = await sessions.modelOf(sessionId, settings.model, state.assignment.model);
    const workspace = await this.workspaces.open(state, allSettings, signal);

    const inbox = new Inbox({ db, platforms, ticket, seesImages: model.seesImages });
    await inbox.collect();

    const forge = platforms.forge(ticket.repository);
    const instructions = executorInstructions(ticket, workspace, forge, await readTeamPrompts(db));
    const jobs = this.backgrounds.enter(ticket.id, workspace.logs);
    const kit = { db, commands, platforms, secrets, forge, ticket, workspace, settings, jobs };
    const tools = [
      ...shellTools(kit, null),
      ...fileTools(kit),
      subagentTool(kit, {
        model,
        providers,
        openSession: (name) =>
          sessions.inMemory(name, model, budgets.forTicket(ticket, 'subagent')),
      }),
      ...gitTools(kit),
      ...(forge.pulls ? [pullRequestTool(kit, forge.pulls), rerunTool(kit, forge.pulls)] : []),
      ...(forge.pulls?.canAutoMerge ? [autoMergeTool(kit, forge.pulls)] : []),
      ...conversationTools(kit),
      reportTool(kit),
    ];
    const worker = new Worker({
      model,
      instructions,
      tools: tools.map(patient),
      settings,
      providers,
      jobs,
      inbox,
      self: null,
      openSession: () =>
        sessions.load(
          sessionId,
          model,
          { ticketId: ticket.id, epoch: ticket.epoch },
          budgets.forTicket(ticket, 'executor'),
        ),
      handsOver: async () => handsOver(await db.findOneByOrFail(TABLES.ticket, { id: ticket.id })),
    });
    return new Executor(worker, jobs, inbox, workspace, settings.checkpointSeconds);
  }
}
