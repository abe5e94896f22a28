import { Group } from '@mantine/core';
import { Bot } from 'lucide-react';
import { t } from 'i18next';
import { useEffect, useRef, type ReactElement } from 'react';
import type { TicketDetailView, TranscriptEntryView } from '#contracts';
import { useTranscript } from '../api/live.js';
import { When } from '../parts/marks.js';
import { milestones, type Milestone } from './milestones.js';
import { Steps, type Results } from './transcript.js';

const NEAR_THE_END = 120;

type Stretch = Milestone | { key: string; entries: TranscriptEntryView[] };

/** The Ticket's milestones, with what the Executor did between them. */
export function Timeline({ ticket }: { ticket: TicketDetailView }): ReactElement {
  const transcript = useTranscript(ticket.id);
  const results: Results = new Map(
    transcript.flatMap(({ entry }) =>
      entry.role === 'result' ? [[entry.callId, entry] as const] : [],
    ),
  );
  const stretches = interleave(
    milestones(ticket),
    transcript.filter(({ entry }) => entry.role !== 'result'),
  );

  // A reader who has scrolled to the end stays there as it grows.
  const following = useRef(false);
  useEffect(() => {
    const note = (): void => {
      following.current =
        scrollY > 0 && scrollY + innerHeight > document.body.scrollHeight - NEAR_THE_END;
    };
    addEventListener('scroll', note, { passive: true });
    return () => removeEventListener('scroll', note);
  }, []);
  useEffect(() => {
    if (following.current) scrollTo(0, document.body.scrollHeight);
  }, [transcript.length, stretches.length]);

  return (
    <ol className="timeline" aria-label={t('Timeline')}>
      {stretches.map((stretch) =>
        'entries' in stretch ? (
          <li key={stretch.key}>
            <Bot />
            <Steps entries={stretch.entries} results={results} running={ticket.slot === 'held'} />
          </li>
        ) : (
          <li key={stretch.key}>
            <stretch.Icon />
            <div>
              <Group gap="2px 8px" align="baseline">
                <strong>{stretch.title}</strong>
                <span className="dim" style={{ flex: 1 }}>
                  {stretch.note}
                </span>
                <When time={stretch.time} />
              </Group>
              {stretch.body}
            </div>
          </li>
        ),
      )}
    </ol>
  );
}

function interleave(marks: Milestone[], entries: TranscriptEntryView[]): Stretch[] {
  const timed = [...marks, ...entries.map((entry) => ({ time: entry.createdAt, entry }))];
  const stretches: Stretch[] = [];
  for (const one of timed.sort((one, other) => one.time.localeCompare(other.time))) {
    const last = stretches.at(-1);
    if (!('entry' in one)) stretches.push(one);
    else if (last && 'entries' in last) last.entries.push(one.entry);
    else stretches.push({ key: `steps ${one.entry.number}`, entries: [one.entry] });
  }
  return stretches;
}
