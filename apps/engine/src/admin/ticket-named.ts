import { NotFoundException } from '@nestjs/common';
import type { Ticket } from '#domain';
import { TABLES, type Db } from '#store';

export async function ticketNamed(db: Db, id: string): Promise<Ticket> {
  const ticket = /^\d{1,9}$/.test(id)
    ? await db.findOneBy(TABLES.ticket, { id: Number(id) })
    : null;
  if (!ticket) throw new NotFoundException(`There is no Ticket ${id}.`);
  return ticket;
}
