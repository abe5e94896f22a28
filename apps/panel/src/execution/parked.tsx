import { Group } from '@mantine/core';
import { t } from 'i18next';
import type { ReactElement } from 'react';
import type { ParkedView } from '#contracts';
import { Command } from '../parts/command.js';
import { Filtered } from '../parts/filtered.js';
import { toned, When } from '../parts/marks.js';
import { ExecutionHeading } from './heading.js';

export function ParkedList(): ReactElement {
  return (
    <>
      <ExecutionHeading />
      <Filtered<ParkedView>
        path="/parked"
        searchFor={t('Text')}
        empty={t('Nothing is parked. An event or Effect that fails five times waits here.')}
      >
        {(parked) => <ParkedRow key={parked.id} parked={parked} />}
      </Filtered>
    </>
  );
}

export function ParkedRow({ parked }: { parked: ParkedView }): ReactElement {
  return (
    <li className="row">
      <span className="status" style={toned('red')}>
        {parked.kind}
      </span>
      <div>
        <span className="title one-line">{parked.subject}</span>
        <span className="dim prose">{parked.error}</span>
      </div>
      <Group gap="xs">
        <Command path={`/parked/${parked.id}/retry`}>{t('Retry')}</Command>
        <When time={parked.parkedAt} />
      </Group>
    </li>
  );
}
