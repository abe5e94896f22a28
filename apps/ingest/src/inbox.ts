import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Queues } from '#queues';
import type { Delivered } from '#sources';
import { storeEvent } from '#store';

/** Where every pushed event goes before its platform is answered. */
@Injectable()
export class Inbox {
  constructor(
    private readonly database: DataSource,
    private readonly queues: Queues,
  ) {}

  async keep(event: Delivered): Promise<'stored' | 'duplicate'> {
    const id = await storeEvent(this.database.manager, event);
    if (id === null) return 'duplicate';
    this.queues.addEvent(id);
    return 'stored';
  }
}
