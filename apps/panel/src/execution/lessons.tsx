import { Group } from '@mantine/core';
import { t } from 'i18next';
import type { ReactElement } from 'react';
import { Link } from 'react-router';
import type { LessonView } from '#contracts';
import { Filtered } from '../parts/filtered.js';
import { OutsideLink, triggerPath } from '../parts/links.js';
import { Status, When } from '../parts/marks.js';
import { ExecutionHeading } from './heading.js';

export function LessonList(): ReactElement {
  return (
    <>
      <ExecutionHeading />
      <Filtered<LessonView>
        path="/lessons"
        searchFor={t('Text')}
        choices={[['state', 'lesson', t('Any state')]]}
        empty={t(
          'Nothing has been taught. Tell the agent “remember that…”, or correct it in a review.',
        )}
      >
        {(lesson) => <LessonRow key={lesson.id} lesson={lesson} />}
      </Filtered>
    </>
  );
}

function LessonRow({ lesson }: { lesson: LessonView }): ReactElement {
  const { state, text, repository, teacher, triggerId, pullRequestUrl, createdAt } = lesson;
  return (
    <li className="row">
      <Status of="lesson" value={state} />
      <div>
        <Link className="title prose" to={triggerPath(triggerId)}>
          {text}
        </Link>
        <span className="dim one-line">{`${repository} · ${teacher}`}</span>
      </div>
      <Group gap="xs" wrap="nowrap">
        <OutsideLink url={pullRequestUrl}>{t('Pull request')}</OutsideLink>
        <When time={createdAt} />
      </Group>
    </li>
  );
}
