import type { ContentBlock } from '@agentclientprotocol/sdk';
import { abridge, type EntryOf, type HistoryEntry, type NumberedEntry } from '#contracts';
import { fence, hostNote } from '../session/fence.js';
import { fitInputs, fitRequest, type ContextSpace } from '../session/fitting.js';
import { prompt } from '../session/prompts.js';

const STEPS_RECALLED = 40;
const MAX_STEP_LENGTH = 400;

type Input = EntryOf<'input'>;

/** Returns the Inputs and notes that came after the entry numbered `given`. */
export function inputsAfter(history: readonly NumberedEntry[], given: number): Input[] {
  return history.flatMap(({ number, entry }) =>
    number > given && entry.role === 'input' ? entry : [],
  );
}

/**
 * Builds the first prompt of a new session. If earlier work exists, the prompt has every request
 * word for word, and the last steps. That needs no model call, so it cannot fail.
 */
export function catchUp(history: readonly NumberedEntry[]): Input[] {
  const answered = history.findLast(({ entry }) => entry.role === 'model')?.number ?? 0;
  if (answered === 0) return inputsAfter(history, 0);
  const requests = inputsAfter(
    history.filter(({ number }) => number <= answered),
    0,
  ).filter(({ weight }) => weight !== 'context');
  const steps = history
    .flatMap(({ entry }) => linesOf(entry))
    .slice(-STEPS_RECALLED)
    .map((line) => abridge(line, MAX_STEP_LENGTH));
  const summary = { ...hostNote(''), text: fence('summary', {}, steps.join('\n')) };
  return [
    ...requests,
    summary,
    hostNote(prompt('notes/afresh')),
    ...inputsAfter(history, answered),
  ];
}

/**
 * Fits one prompt into the space that a batch of Inputs gets. The agent manages the rest of its
 * context.
 */
export function fitPrompt(inputs: Input[], room: ContextSpace): Input[] {
  const numbered = inputs.map((entry, number) => ({ number, entry }));
  const cut = fitInputs(numbered, room).map(({ entry }) => entry);
  return fitRequest(cut, room).filter((entry) => entry.role === 'input');
}

export function blocksOf(inputs: Input[], { seesImages }: { seesImages: boolean }): ContentBlock[] {
  return inputs.flatMap(({ text, images }): ContentBlock[] => [
    { type: 'text', text },
    ...images.map(({ mediaType, base64 }): ContentBlock =>
      seesImages
        ? { type: 'image', mimeType: mediaType, data: base64 }
        : { type: 'text', text: hostNote('An image was left out: this agent takes none.').text },
    ),
  ]);
}

function linesOf(entry: HistoryEntry): string[] {
  if (entry.role === 'result') return [`  ${entry.failed ? 'Failed' : 'Result'}: ${entry.text}`];
  if (entry.role !== 'model') return [];
  return entry.parts.flatMap((part) => {
    if (part.type === 'call') return `You called ${part.tool}: ${JSON.stringify(part.arguments)}`;
    return part.type === 'text' ? `You said: ${part.text}` : [];
  });
}
