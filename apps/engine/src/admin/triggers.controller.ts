import { Controller, Get, NotFoundException, Param, Query } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { text, triggersQuery, type Page, type TriggersQuery } from '#contracts';
import type { Trigger } from '#domain';
import { TABLES } from '#store';
import { paginate } from './paging.js';

@Controller('api/v1/triggers')
export class TriggersController {
  constructor(private readonly database: DataSource) {}

  @Get()
  list(@Query({ schema: triggersQuery }) query: TriggersQuery): Promise<Page<Trigger>> {
    const triggers = this.database.manager.createQueryBuilder(TABLES.trigger, 't');
    if (query.disposition) triggers.where({ disposition: query.disposition });
    return paginate(triggers, query, {
      time: 'receivedAt',
      id: text,
      searched: ['t.text', 't.id', 't.url'],
    });
  }

  @Get(':id')
  async show(@Param('id', { schema: text }) id: string): Promise<Trigger> {
    const trigger = await this.database.manager.findOneBy(TABLES.trigger, { id });
    if (!trigger) throw new NotFoundException(`There is no Trigger ${id}.`);
    return trigger;
  }
}
