import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Queues } from '#queues';
import { Logger } from '#service';
import type { Delivered } from '#sources';
import { storeEvent } from '#store';

/** Where every pushed event goes before its platform is answered. */
@Injectable()
export class Inbox {
  constructor(
    private readonly database: DataSource,
    private readonly queues: Queues,
    private readonly log: Logger,
  ) {}

  async keep(event: Delivered): Promise<'stored' | 'duplicate'> {
    const stored = await storeEvent(this.database.manager, event);
    if (!stored) return 'duplicate';
    this.queues.addEvent(stored);
    const { source, name, delivery } = event;
    this.log.info({ eventId: stored.id, source, name, delivery }, 'An event was stored');
    return 'stored';
  }
}
