import { Controller, Get, Param, Query } from '@nestjs/common';
import { DataSource, IsNull, Not } from 'typeorm';
import { z } from 'zod';
import { ticketsQuery, type Page, type TicketsQuery } from '#contracts';
import { TABLES } from '#store';
import { paginate } from './paging.js';
import { ticketNamed } from './ticket-named.js';
import {
  ticketDetail,
  ticketSummaries,
  type TicketDetail,
  type TicketSummary,
} from './ticket-views.js';

@Controller('api/v1/tickets')
export class TicketsController {
  constructor(private readonly database: DataSource) {}

  @Get()
  async list(@Query({ schema: ticketsQuery }) query: TicketsQuery): Promise<Page<TicketSummary>> {
    const db = this.database.manager;
    const tickets = db.createQueryBuilder(TABLES.ticket, 't');
    if (query.state)
      tickets.andWhere({ outcome: query.state === 'open' ? IsNull() : Not(IsNull()) });
    if (query.stage) tickets.andWhere({ stage: query.stage });
    const page = await paginate(tickets, query, {
      time: 'createdAt',
      id: z.int32(),
      searched: ['t.title', 't.shortName'],
    });
    return { ...page, items: await ticketSummaries(db, page.items) };
  }

  @Get(':id')
  async show(@Param('id') id: string): Promise<TicketDetail> {
    // One snapshot, so that the stage agrees with the Reports and Inputs shown beside it.
    return this.database.transaction('REPEATABLE READ', async (db) => {
      return ticketDetail(db, await ticketNamed(db, id));
    });
  }
}
