import {
  ConflictException,
  Controller,
  Get,
  HttpCode,
  NotFoundException,
  Param,
  Post,
  Query,
} from '@nestjs/common';
import { DataSource } from 'typeorm';
import { listQuery, text, type ListQuery, type Page } from '#contracts';
import { TABLES, type Parked } from '#store';
import { RetryParked } from '../effects/retry-parked.js';
import { paginate } from './paging.js';

/** Events and Effects that failed five times, and wait for a person. */
@Controller('api/v1/parked')
export class ParkedController {
  constructor(
    private readonly database: DataSource,
    private readonly parked: RetryParked,
  ) {}

  @Get()
  list(@Query({ schema: listQuery }) query: ListQuery): Promise<Page<Parked>> {
    const parked = this.database.manager.createQueryBuilder(TABLES.parked, 'p');
    return paginate(parked, query, {
      time: 'parkedAt',
      id: text,
      searched: ['p.error', 'p.subject'],
    });
  }

  @Post(':id/retry')
  @HttpCode(204)
  async retry(@Param('id') id: string): Promise<void> {
    const [, type, number] = /^(event|effect)-(\d{1,18})$/.exec(id) ?? [];
    if (!number) throw new NotFoundException(`There is nothing parked as ${id}.`);
    const answer = await this.parked.retry(type === 'event' ? 'event' : 'effect', number, 'admin');
    if (!answer.ok) throw new ConflictException(answer.reason);
  }
}
