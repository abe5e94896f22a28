import { Button, Group } from '@mantine/core';
import { t } from 'i18next';
import { useState, type ReactElement, type ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import type { TriggerView } from '#contracts';
import { newId } from '../api/once.js';
import { useCommand, useView } from '../api/queries.js';
import { api } from '../api/request.js';
import { useMayChange } from '../api/session.js';
import { EvalSection } from '../eval/evals.js';
import { formatTime } from '../language/formats.js';
import { inWords } from '../language/language.js';
import { term } from '../language/terms.js';
import { Filtered } from '../parts/filtered.js';
import { OutsideLink, placeOf, ThreadLink, TicketLink, triggerPath } from '../parts/links.js';
import { Loaded } from '../parts/loaded.js';
import { Status, When } from '../parts/marks.js';
import { notify } from '../parts/notify.js';
import { Facts, Heading, Section } from '../parts/page.js';

export function TriggerList(): ReactElement {
  return (
    <>
      <Heading
        title={t('Trigger')}
        about={t('Everything that was heard, and why Superagent did or did not act on it.')}
        more={t(
          'A Trigger first goes to the Tickets that follow its Thread. Unless one of them owns it, the Gate decides whether it may ask for work. A rejected Trigger costs no model call and gets no reply.',
        )}
      />
      <Filtered<TriggerView>
        path="/triggers"
        searchFor={t('Text, id, #12 or link')}
        choices={[['disposition', 'disposition', t('Any disposition')]]}
        empty={t('Nothing has been heard yet.')}
      >
        {(trigger) => <TriggerRow key={trigger.id} trigger={trigger} />}
      </Filtered>
    </>
  );
}

export function TriggerRow({ trigger }: { trigger: TriggerView }): ReactElement {
  const { id, disposition, sender, event, text, snippet, thread, explanation, receivedAt } =
    trigger;
  return (
    <li className="row">
      <Status of="disposition" value={disposition} />
      <div>
        <Link className="title one-line" to={triggerPath(id)}>
          {snippet?.map((piece, at) =>
            piece.matches ? <mark key={at}>{piece.text}</mark> : piece.text,
          ) ??
            (text.slice(0, 300).trim() || `${sender.name} ${term('event', event)}`)}
        </Link>
        <span className="dim one-line">
          {sender.name} · {placeOf(thread)} · {inWords(explanation)}
        </span>
      </div>
      <Group gap="xs">
        {(disposition === 'parked' || trigger.decision === 'refuse') && trigger.canEvaluate && (
          <EvaluateAgain id={id} />
        )}
        <When time={receivedAt} />
      </Group>
    </li>
  );
}

/** Says what became of the Trigger, since the Gate may turn it down again at once. */
function EvaluateAgain({ id }: { id: string }): ReactNode {
  const [occasion] = useState(newId);
  const command = useCommand(async () => {
    const path = `/triggers/${encodeURIComponent(id)}/evaluate`;
    const { disposition, explanation } = await api<TriggerView>(path, { method: 'POST', occasion });
    const why = inWords(explanation);
    const goesOn = disposition === 'pending' || disposition === 'evaluated';
    notify(goesOn ? why : t('Still turned down. {{why}}', { why }));
  });
  return (
    useMayChange() && (
      <Button loading={command.isPending} onClick={() => command.mutate()}>
        {t('Evaluate again')}
      </Button>
    )
  );
}

export function TriggerPage(): ReactElement {
  const { id = '' } = useParams();
  return (
    <Loaded view={useView<TriggerView>(`/triggers/${encodeURIComponent(id)}`)}>
      {(trigger) => (
        <>
          <Heading
            title={`${trigger.sender.name} ${term('event', trigger.event)}`}
            about={trigger.thread.title}
          >
            <OutsideLink url={trigger.url}>{t('Open the original')}</OutsideLink>
            {trigger.canEvaluate && trigger.disposition !== 'pending' && <EvaluateAgain id={id} />}
          </Heading>
          {trigger.text && <p className="quote prose">{trigger.text}</p>}
          <Section title={t('What became of it')}>
            <div className="card padded">
              <Facts
                facts={[
                  [t('Disposition'), <Status of="disposition" value={trigger.disposition} />],
                  [t('Reason'), inWords(trigger.explanation)],
                  [
                    t('Since edited to'),
                    trigger.editedText && <span className="prose">{trigger.editedText}</span>,
                  ],
                  [t('Gate'), trigger.strength && term('strength', trigger.strength)],
                  [
                    t('Tickets'),
                    trigger.ticketIds.length > 0 && (
                      <Group gap="xs">
                        {trigger.ticketIds.map((ticket) => (
                          <TicketLink key={ticket} id={ticket} />
                        ))}
                      </Group>
                    ),
                  ],
                  [t('Thread'), <ThreadLink thread={trigger.thread} />],
                  [t('Addressed'), term('choice', String(trigger.addressed))],
                  [t('Sender'), <code>{trigger.sender.id}</code>],
                  [t('Sender is listed'), term('choice', String(trigger.listed))],
                  [t('Received'), formatTime(trigger.receivedAt)],
                  ['ID', <code>{trigger.id}</code>],
                ]}
              />
            </div>
          </Section>
          {trigger.evalId !== null && <EvalSection id={trigger.evalId} />}
        </>
      )}
    </Loaded>
  );
}
