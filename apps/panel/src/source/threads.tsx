import { Group } from '@mantine/core';
import { t } from 'i18next';
import { CircleDot, GitBranch, GitPullRequest, MessageSquare, type LucideIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import { Link, useParams } from 'react-router';
import type { FollowedThreadView, MessageView, TriggerView } from '#contracts';
import { useList, useView } from '../api/queries.js';
import { Command } from '../parts/command.js';
import { Filtered } from '../parts/filtered.js';
import { OutsideLink, placeOf, threadPath, TicketLink } from '../parts/links.js';
import { Empty, Loaded, Rows } from '../parts/loaded.js';
import { Heading, Section } from '../parts/page.js';
import { TriggerRow } from '../trigger/triggers.js';
import { MessageRow } from './messages.js';
import { SourceHeading } from './sources.js';

const ICONS: Record<string, LucideIcon> = {
  issue: CircleDot,
  'pull-request': GitPullRequest,
  branch: GitBranch,
};

export function ThreadList(): ReactElement {
  return (
    <>
      <SourceHeading />
      <Filtered<FollowedThreadView>
        path="/threads"
        searchFor={t('Title, #12 or link')}
        empty={t('No discussion has been heard yet.')}
      >
        {(thread) => <ThreadRow key={thread.id} thread={thread} />}
      </Filtered>
    </>
  );
}

export function ThreadRow({ thread }: { thread: FollowedThreadView }): ReactElement {
  const Icon = ICONS[thread.kind] ?? MessageSquare;
  return (
    <li className="row">
      <span className="dim one-line">
        <Icon style={{ verticalAlign: -3, marginInlineEnd: 6 }} />
        {placeOf(thread)}
      </span>
      <Link className="title one-line" to={threadPath(thread.id)}>
        {thread.title || thread.id}
      </Link>
      <Group gap="xs" fz="sm">
        {thread.subscriptions.map(({ ticketId }) => (
          <TicketLink key={ticketId} id={ticketId} />
        ))}
      </Group>
    </li>
  );
}

export function ThreadPage(): ReactElement {
  const { id: threadId = '' } = useParams();
  const path = `/threads/${encodeURIComponent(threadId)}`;
  const triggers = useList<TriggerView>('/triggers', { threadId });
  const messages = useList<MessageView>('/messages', { threadId });
  return (
    <Loaded view={useView<FollowedThreadView>(path)}>
      {(thread) => (
        <>
          <Heading title={thread.title || thread.id} about={placeOf(thread)}>
            <OutsideLink url={thread.url}>{t('Open the original')}</OutsideLink>
          </Heading>
          <Section title={t('Subscriptions')}>
            {thread.subscriptions.length === 0 ? (
              <Empty>{t('No Ticket follows this Thread.')}</Empty>
            ) : (
              <ul className="card rows">
                {thread.subscriptions.map(({ ticketId, contextOnly }) => (
                  <li key={ticketId} className="row">
                    <TicketLink id={ticketId} />
                    <span className="dim">
                      {contextOnly ? t('Context only') : t('Follows fully')}
                    </span>
                    <Command
                      method="DELETE"
                      path={`${path}/subscriptions?ticketId=${ticketId}`}
                      confirm={[
                        t('Stop following this Thread?'),
                        t(
                          'The Ticket will hear nothing more from it. A ready Ticket that is left with no pull request is completed.',
                        ),
                      ]}
                    >
                      {t('Unsubscribe')}
                    </Command>
                  </li>
                ))}
              </ul>
            )}
          </Section>
          <Section title={t('Triggers')}>
            <Rows list={triggers} empty={t('Nothing has been heard yet.')}>
              {(trigger) => <TriggerRow key={trigger.id} trigger={trigger} />}
            </Rows>
          </Section>
          <Section title={t('Messages')}>
            <Rows list={messages} empty={t('Superagent has said nothing yet.')}>
              {(message) => <MessageRow key={message.id} message={message} />}
            </Rows>
          </Section>
        </>
      )}
    </Loaded>
  );
}
