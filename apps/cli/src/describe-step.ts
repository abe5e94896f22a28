import type { HistoryEntry } from '#contracts';
import { oneLine } from './narrator.js';

/** One of the Executor's tool calls and how it went, in a line. */
export function describeStep(
  { callId, tool, text, failed }: Extract<HistoryEntry, { role: 'result' }>,
  entries: HistoryEntry[],
): string {
  const call = entries
    .flatMap((entry) => (entry.role === 'model' ? entry.parts : []))
    .findLast((part) => part.type === 'call' && part.id === callId);
  const { command, path, status } = call?.type === 'call' ? call.arguments : {};
  const subject = [command, path, status].find((value) => typeof value === 'string');
  const tally = [...text.matchAll(/^[#ℹ] (pass|fail) (\d+)$/gm)]
    .map(([, word, count]) => `${String(count)} ${String(word)}`)
    .join(', ');
  const outcome =
    failed || subject === undefined
      ? text
      : tool === 'bash'
        ? tally || text.slice(text.lastIndexOf('[') + 1, -1).replace(/\..*/, '')
        : '';
  return `${tool}${subject ? ` ${oneLine(subject)}` : ''}${outcome ? `  →  ${oneLine(outcome)}` : ''}`;
}
