import { Button, Loader } from '@mantine/core';
import { t } from 'i18next';
import { useState, type ReactElement, type ReactNode } from 'react';
import type { EntryOf, HistoryEntry, TranscriptEntryView } from '#contracts';
import { Diff } from '../parts/diff.js';
import { Fold } from '../parts/fold.js';

export type Results = Map<string, EntryOf<'result'>>;
type Call = Extract<EntryOf<'model'>['parts'][number], { type: 'call' }>;

const SHOWN_AT_FIRST = 40;

interface StepsProps {
  entries: TranscriptEntryView[];
  results: Results;
  running: boolean;
}

export function Steps({ entries, results, running }: StepsProps): ReactElement {
  const [hidden, setHidden] = useState(Math.max(0, entries.length - SHOWN_AT_FIRST));
  return (
    <div className="card steps">
      {hidden > 0 && (
        <Button m={6} onClick={() => setHidden(0)}>
          {t('Show the {{steps}} earlier steps', { steps: hidden })}
        </Button>
      )}
      {entries.slice(hidden).map(({ number, entry }) => (
        <Step key={number} entry={entry} results={results} running={running} />
      ))}
    </div>
  );
}

function Step({
  entry,
  results,
  running,
}: Omit<StepsProps, 'entries'> & { entry: HistoryEntry }): ReactNode {
  if (entry.role !== 'model')
    return <Folded name={entry.role === 'summary' ? t('Summary') : t('Input')} text={entry.text} />;
  return entry.parts.map((part, at) => {
    if (part.type === 'call')
      return <ToolCall key={at} call={part} result={results.get(part.id)} running={running} />;
    if (!part.text.trim()) return null;
    return part.type === 'thinking' ? (
      <Folded key={at} name={t('Thinking')} text={part.text} />
    ) : (
      <p key={at} className="prose">
        {part.text}
      </p>
    );
  });
}

function Folded({ name, text }: { name: string; text: string }): ReactElement {
  // The host's tags say whom a text is from, which the timeline has already shown.
  const gist = text
    .replace(/^<\/?(host|message|thread|post|summary|job)\b.*>$|^<!--.*-->$/gm, '')
    .trim()
    .slice(0, 200);
  return (
    <Fold
      summary={
        <>
          <span className="dim name">{name}</span>
          <span className="dim one-line">{gist}</span>
        </>
      }
    >
      {() => <Output text={text} />}
    </Fold>
  );
}

function ToolCall({
  call,
  result,
  running,
}: {
  call: Call;
  result?: EntryOf<'result'>;
  running: boolean;
}): ReactElement {
  const { tool, arguments: given } = call;
  const text = (name: string): string => (typeof given[name] === 'string' ? given[name] : '');
  const subject =
    ['command', 'path', 'title', 'status', 'text', 'task'].map(text).find(Boolean) ?? '';
  const changesFile = tool === 'edit' || tool === 'write';
  return (
    <Fold
      open={tool === 'edit'}
      summary={
        <>
          <code className="name">{tool}</code>
          <code className="one-line">{subject.slice(0, 200)}</code>
          {result?.failed && <span className="failed">{t('Failed')}</span>}
          {!result && running && <Loader size={12} role="img" aria-label={t('Running')} />}
        </>
      }
    >
      {() => (
        <>
          {changesFile ? (
            <Diff before={text('oldText')} after={text('newText') || text('content')} />
          ) : (
            Object.keys(given).length > 0 && (
              <Output
                text={tool === 'bash' ? `$ ${text('command')}` : JSON.stringify(given, null, 2)}
              />
            )
          )}
          {result && (!changesFile || result.failed) && <Output text={result.text} />}
        </>
      )}
    </Fold>
  );
}

function Output({ text }: { text: string }): ReactElement {
  return (
    <pre className="quote prose output" tabIndex={0}>
      {text}
    </pre>
  );
}
