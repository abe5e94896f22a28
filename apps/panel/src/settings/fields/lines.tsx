import { Textarea } from '@mantine/core';
import { useState, type ReactElement } from 'react';
import type { FieldProps } from '../schema.js';
import { same } from '../values.js';

const linesOf = (text: string): string[] => text.split('\n').filter(Boolean);

/** Edits a sequence with one item on each line. An item may repeat, and may have commas. */
export function Lines({
  id,
  path,
  value,
  onChange,
  errorAt,
}: FieldProps & { id: string }): ReactElement {
  const items = [value ?? []].flat() as string[];
  // The value has no empty lines, so the one that is being started is kept here.
  const [typed, setTyped] = useState('');
  const errors = items.flatMap((item, at) => {
    const message = errorAt([...path, at]);
    return message ? `“${item}”: ${message}` : [];
  });
  return (
    <Textarea
      id={id}
      autosize
      minRows={2}
      classNames={{ input: 'script' }}
      error={errorAt(path) ?? errors.join('\n')}
      value={same(linesOf(typed), items) ? typed : items.join('\n')}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(linesOf(target.value));
      }}
    />
  );
}
