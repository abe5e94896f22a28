import type { LessonView, Page } from '#contracts';
import { oneLine } from '../narrator.js';
import { table } from '../terminal.js';
import type { Remote } from './remote.js';

export interface LessonFilters {
  state?: string;
  repo?: string;
  limit: number;
}

export async function listLessons(
  remote: Remote,
  { state, repo: repository, limit }: LessonFilters,
): Promise<void> {
  const query = { state, repository, limit: String(limit) };
  const page = await remote.admin.get<Page<LessonView>>('/lessons', query);
  const rows = page.items.map((one) =>
    [one.state, one.repository, one.teacher, one.pullRequestUrl ?? one.branch ?? '', one.text].map(
      (cell) => oneLine(cell),
    ),
  );
  const more = page.nextCursor ? `\nThe newest ${rows.length} of ${page.total}.` : '';
  remote.print(
    page,
    rows.length > 0
      ? table(['STATE', 'REPOSITORY', 'FROM', 'PR', 'LESSON'], rows) + more
      : 'No lessons.',
  );
}
