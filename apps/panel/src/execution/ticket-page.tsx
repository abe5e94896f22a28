import './ticket.css';
import { Group, Stack } from '@mantine/core';
import { t } from 'i18next';
import type { ReactElement } from 'react';
import { useParams } from 'react-router';
import type { TicketDetailView, TicketView } from '#contracts';
import { useView } from '../api/queries.js';
import { useMayChange } from '../api/session.js';
import { compact, dollars, formatTime, formatNumber } from '../language/formats.js';
import { term } from '../language/terms.js';
import { Command } from '../parts/command.js';
import { OutsideLink, ThreadLink, TicketLink } from '../parts/links.js';
import { Loaded } from '../parts/loaded.js';
import { Facts, Heading } from '../parts/page.js';
import { Composer } from './composer.js';
import { Evidence } from './evidence.js';
import { Findings } from './findings.js';
import { Hosts } from './hosts.js';
import { OpenPullRequest, Retry, Stop, TicketStatus } from './tickets.js';
import { Timeline } from './timeline.js';

export function TicketPage(): ReactElement {
  const { id = '' } = useParams();
  const mayChange = useMayChange();
  return (
    <Loaded view={useView<TicketDetailView>(`/tickets/${encodeURIComponent(id)}`)}>
      {(ticket) => (
        <>
          <Heading
            title={ticket.title}
            about={`${t('Ticket {{id}}', { id })} · ${ticket.repository}`}
          >
            <OpenPullRequest ticket={ticket} />
            {ticket.canRetry && <Retry id={ticket.id} />}
            {ticket.stage && (
              <>
                <Command
                  path={`/tickets/${id}/status-request`}
                  done={t('The Executor will report in the timeline.')}
                >
                  {t('Ask for status')}
                </Command>
                <Stop ticket={ticket} />
              </>
            )}
          </Heading>
          <div className="ticket">
            <About ticket={ticket} />
            <div className="story">
              {mayChange && (
                <div className="composer" data-stage={ticket.stage ?? 'ended'}>
                  <Composer key={ticket.id} ticket={ticket} />
                </div>
              )}
              <Evidence ticket={ticket} />
              <Findings ticket={ticket} />
              <Timeline key={ticket.id} ticket={ticket} />
            </div>
          </div>
        </>
      )}
    </Loaded>
  );
}

function Linked({ tickets }: { tickets: TicketView[] }): ReactElement {
  return (
    <Stack gap={10}>
      {tickets.map((ticket) => (
        <Group key={ticket.id} gap={6}>
          <TicketLink id={ticket.id} />
          <span>{ticket.repository}</span>
          {ticket.pullRequests.map(({ number, reference, url }) => (
            <OutsideLink key={number} url={url}>
              {reference}
            </OutsideLink>
          ))}
          <TicketStatus ticket={ticket} />
        </Group>
      ))}
    </Stack>
  );
}

function About({ ticket }: { ticket: TicketDetailView }): ReactElement {
  const { pullRequests, threads, usage } = ticket;
  return (
    <aside className="card padded" aria-label={t('Details')}>
      <Facts
        facts={[
          [t('Stage'), <TicketStatus ticket={ticket} />],
          [t('Requester'), ticket.requester],
          [t('Branch'), ticket.kind === 'change' && <code>{ticket.branch}</code>],
          [
            t('Pull requests'),
            pullRequests.length > 0 &&
              pullRequests.map(({ number, reference, url, state }) => (
                <Group key={number} gap={6}>
                  <OutsideLink url={url}>{reference}</OutsideLink>
                  {term('outcome', state)}
                </Group>
              )),
          ],
          [t('Linked Tickets'), ticket.linked.length > 0 && <Linked tickets={ticket.linked} />],
          [
            t('Follows'),
            threads.length > 0 && (
              <Stack gap={6} align="flex-start">
                {threads.map((thread) => (
                  <ThreadLink key={thread.id} thread={thread} />
                ))}
              </Stack>
            ),
          ],
          [t('Replica'), ticket.replica],
          [t('Network'), <Hosts ticket={ticket} />],
          [t('Spend'), dollars(usage.cost)],
          [t('Tokens'), compact(usage.tokens)],
          [t('Model calls'), formatNumber(usage.steps)],
          [t('Accepted'), formatTime(ticket.createdAt)],
        ]}
      />
    </aside>
  );
}
