import { ActionIcon, Button, Group, Stack, TextInput } from '@mantine/core';
import { t } from 'i18next';
import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { FieldProps } from '../schema.js';

type Pair = [name: string, text: string];

/**
 * Edits names and their values. While two rows share a name the value is the list of rows, which
 * loses neither of them, and which the engine refuses.
 */
export function Pairs({
  id,
  path,
  value,
  onChange,
  errorAt,
}: FieldProps & { id: string }): ReactElement {
  const pairs = (Array.isArray(value) ? value : Object.entries(value as object)) as Pair[];
  const update = (next: Pair[]): void => {
    const record = Object.fromEntries(next);
    onChange(Object.keys(record).length === next.length ? record : next);
  };
  return (
    <Stack gap={6} align="flex-end">
      {pairs.map(([name, text], at) => (
        <Group key={at} className="pair" w="100%" gap={6} wrap="nowrap" align="flex-start">
          <TextInput
            flex={1}
            aria-label={t('Name')}
            placeholder={t('Name')}
            error={
              pairs.slice(0, at).some(([other]) => other === name)
                ? t('Another row has this name.')
                : text !== '' && errorAt([...path, name])
            }
            value={name}
            onChange={({ target }) => update(pairs.with(at, [target.value, text]))}
          />
          <TextInput
            flex={1}
            aria-label={t('Value')}
            placeholder={t('Value')}
            error={text === '' && errorAt([...path, name])}
            value={text}
            onChange={({ target }) => update(pairs.with(at, [name, target.value]))}
          />
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={t('Remove')}
            onClick={() => update(pairs.toSpliced(at, 1))}
          >
            <X />
          </ActionIcon>
        </Group>
      ))}
      <Button id={id} onClick={() => update([...pairs, ['', '']])}>
        {t('Add')}
      </Button>
    </Stack>
  );
}
