import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Ticket } from '#domain';
import { CommandClient } from '#queues';
import { Forge, Source } from '#sources';
import { executorSessionId, readSettings, readTicketState } from '#store';
import { Sessions } from '../session/sessions.js';
import { Executor } from './executor.js';
import { Inbox } from './inbox.js';
import { instructionsFor } from './instructions.js';
import { conversationTools } from './tools/conversation.js';
import { fileTools } from './tools/files.js';
import { gitTools } from './tools/git.js';
import { pullRequestTool } from './tools/pull-request.js';
import { reportTool } from './tools/report.js';
import { shellTool } from './tools/shell.js';
import { Workspaces } from './workspaces.js';

/** Puts an Executor together: its directory, Session, instructions, Inputs and tools. */
@Injectable()
export class Launcher {
  constructor(
    private readonly database: DataSource,
    private readonly workspaces: Workspaces,
    private readonly sessions: Sessions,
    private readonly commands: CommandClient,
    private readonly source: Source,
    private readonly forge: Forge,
  ) {}

  async start(ticket: Ticket, signal: AbortSignal): Promise<Executor> {
    const { commands, source, forge } = this;
    const db = this.database.manager;
    const { execution: settings } = await readSettings(db);
    const sessionId = executorSessionId(ticket.id);
    const model = await this.sessions.modelOf(sessionId, settings.model);
    const workspace = await this.workspaces.prepare(
      await readTicketState(db, ticket),
      settings,
      signal,
    );

    const inbox = new Inbox({ db, source, ticket, seesImages: model.seesImages });
    await inbox.collect();

    const kit = { db, commands, source, forge, ticket, workspace, settings };
    return new Executor({
      inbox,
      workspace,
      settings,
      instructions: instructionsFor(ticket, workspace),
      tools: [
        shellTool(kit),
        ...fileTools(kit),
        ...gitTools(kit),
        pullRequestTool(kit),
        ...conversationTools(kit),
        reportTool(kit),
      ],
      loadSession: () =>
        this.sessions.load(sessionId, model, { ticketId: ticket.id, epoch: ticket.epoch }),
    });
  }
}
