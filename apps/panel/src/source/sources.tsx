import { Button, Group, Stack } from '@mantine/core';
import { t } from 'i18next';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-router';
import type { Page, SourceView } from '#contracts';
import { useView } from '../api/queries.js';
import { formatTime } from '../language/formats.js';
import { inWords } from '../language/language.js';
import { Fold } from '../parts/fold.js';
import { Loaded } from '../parts/loaded.js';
import { Notice, Status, When } from '../parts/marks.js';
import { Facts, Heading, Tabs } from '../parts/page.js';

export function SourceHeading(): ReactElement {
  return (
    <>
      <Heading
        title={t('Source')}
        about={t('Where Superagent listens, and what it has said there.')}
      >
        <Button component={Link} to="/settings/sources">
          {t('Edit Sources')}
        </Button>
      </Heading>
      <SourceCards />
      <Tabs
        pages={[
          ['/source', t('Threads')],
          ['/source/messages', t('Messages')],
          ['/source/schedules', t('Schedules')],
        ]}
      />
    </>
  );
}

export function SourceCards(): ReactElement {
  return (
    <Loaded view={useView<Page<SourceView>>('/sources')}>
      {({ items }) => (
        <div className="columns">
          {items.map((source) => (
            <Stack key={source.name} className="card padded" gap={4}>
              <Group justify="space-between">
                <h2>{inWords(source.title)}</h2>
                <Status of="health" value={healthOf(source)} />
              </Group>
              <p className="dim prose">
                {source.connected
                  ? source.scopes.join(', ') || noScopes(source)
                  : t('Its credentials are not in the environment.')}
              </p>
              {source.problems.map(({ severity, message, explanation }) => (
                <Notice key={message} tone={severity === 'problem' ? 'red' : 'orange'}>
                  {inWords(explanation)}
                </Notice>
              ))}
              {source.connected && !source.paused && <Freshness {...source} />}
              {source.reads.length + source.quotas.length > 0 && <ReadsAndQuotas {...source} />}
            </Stack>
          ))}
        </div>
      )}
    </Loaded>
  );
}

function Freshness({ lastReadAt, unchecked }: SourceView): ReactElement {
  return (
    <>
      {lastReadAt && (
        <p className="dim">
          {t('Last read:')} <When time={lastReadAt} />
        </p>
      )}
      {unchecked.length > 0 && (
        <p className="dim prose">
          {t('Access is not checked yet: {{names}}', { names: unchecked.join(', ') })}
        </p>
      )}
    </>
  );
}

function ReadsAndQuotas({ reads, quotas }: SourceView): ReactElement {
  const read = ({
    scope,
    lastSuccessAt,
    lastError,
    malformed,
    unreadable,
    lastWebhookAt,
    intervalSeconds,
  }: SourceView['reads'][number]): [string, ReactNode] => [
    scope,
    <>
      {lastSuccessAt ? <When time={lastSuccessAt} /> : t('not read yet')}
      {lastWebhookAt && (
        <p>
          {t('Last webhook:')} <When time={lastWebhookAt} />
        </p>
      )}
      {intervalSeconds !== null && (
        <p>{t('Polled every {{seconds}} s', { seconds: Math.round(intervalSeconds) })}</p>
      )}
      {malformed > 0 && <p>{t('Skipped as malformed: {{total}}', { total: malformed })}</p>}
      {unreadable.length === 0 && <p>{lastError}</p>}
      {unreadable.map(({ item, error }) => (
        <p key={item}>
          {item}: {error}
        </p>
      ))}
    </>,
  ];
  const quota = ({
    account,
    limit,
    remaining,
    blockedUntil,
  }: SourceView['quotas'][number]): [string, ReactNode] => [
    account,
    blockedUntil
      ? t('Rate-limited until {{time}}', { time: formatTime(blockedUntil) })
      : limit !== null && t('{{remaining}} of {{limit}} calls left', { remaining, limit }),
  ];
  return (
    <Fold summary={<span className="dim">{t('Reads and quotas')}</span>}>
      {() => <Facts facts={[...reads.map(read), ...quotas.map(quota)]} />}
    </Fold>
  );
}

function noScopes({ kind }: SourceView): string {
  if (kind === 'schedule') return t('There is no schedule.');
  return kind === 'chat' ? t('No chat has settings of its own.') : t('No repository is listed.');
}

function healthOf({ connected, paused, error }: SourceView): string {
  if (!connected) return 'unconnected';
  if (paused) return 'paused';
  return error ? 'failing' : 'listening';
}
