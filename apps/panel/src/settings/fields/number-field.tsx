import { TextInput } from '@mantine/core';
import { t } from 'i18next';
import { useState, type ReactElement } from 'react';
import { compact } from '../../language/formats.js';
import { readNumber } from '../../language/reading.js';

interface NumberFieldProps {
  id: string;
  error: string | undefined;
  nullable: boolean;
  /** Text that is no number stays text, so that it is kept in the draft and refused on saving. */
  value: number | string | null;
  onChange: (value: number | string | null) => void;
}

/** The kit's NumberInput drops the keys that it does not expect, and so makes 25 of `2,5`. */
export function NumberField({
  id,
  error,
  nullable,
  value,
  onChange,
}: NumberFieldProps): ReactElement {
  const [typed, setTyped] = useState<string | null>(null);
  const [isTyping, setTyping] = useState(false);
  const read = (text: string): typeof value =>
    nullable && text.trim() === '' ? null : (readNumber(text) ?? text);
  const unreadable =
    typeof value === 'string' && (!isTyping || error) && t('Write a number, such as 1500 or 1.5');
  return (
    <TextInput
      id={id}
      inputMode="decimal"
      autoComplete="off"
      placeholder={nullable ? t('Not set') : undefined}
      value={typed !== null && read(typed) === value ? typed : (value ?? '')}
      error={unreadable || error}
      rightSectionWidth={64}
      rightSection={
        typeof value === 'number' &&
        value >= 100_000 && <span className="dim">{compact(value)}</span>
      }
      onChange={({ target }) => {
        setTyped(target.value);
        setTyping(true);
        onChange(read(target.value));
      }}
      onBlur={() => setTyping(false)}
    />
  );
}
