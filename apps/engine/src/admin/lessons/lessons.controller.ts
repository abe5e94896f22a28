import { Controller, Get, Query } from '@nestjs/common';
import { DataSource, In } from 'typeorm';
import { lessonsQuery, lessonView, pageOf, type LessonsQuery, type Page } from '#contracts';
import { TABLES } from '#store';
import { Described, type View } from '../http/described.js';
import { Listing } from '../lists/listing.js';

@Controller('api/v1/lessons')
export class LessonsController {
  constructor(private readonly database: DataSource) {}

  @Get()
  @Described('What people have taught, and what became of it', pageOf(lessonView))
  list(
    @Query({ schema: lessonsQuery }) query: LessonsQuery,
  ): Promise<Page<View<typeof lessonView>>> {
    const db = this.database.manager;
    return new Listing({ table: 'lessons', time: 'created_at', id: 'integer' }, query)
      .having('state', query.state)
      .having('lower(repository)', query.repository?.toLowerCase())
      .scanning('text', 'teacher', 'repository')
      .page(db, async (ids) => {
        const lessons = await db.findBy(TABLES.lesson, { id: In(ids) });
        return lessons.map(({ language: _language, owesReply: _owesReply, ...shown }) => shown);
      });
  }
}
