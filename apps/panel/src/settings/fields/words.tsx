import { Checkbox, Stack, TagsInput } from '@mantine/core';
import { t } from 'i18next';
import type { ReactElement } from 'react';
import { readList, readNumber } from '../../language/reading.js';
import { formsOf, schemaOf, type FieldProps } from '../schema.js';

/** Edits a list of words or numbers. A space parts nothing, since a label or a path may have one. */
export function Words(props: FieldProps & { id: string }): ReactElement {
  const { id, schema, path, value, onChange, errorAt } = props;
  const isNumeric = ['number', 'integer'].includes(String(schemaOf(schema, 0)?.type));
  const words = ((value ?? []) as unknown[]).map(String);
  const errors = words.flatMap((word, at) => {
    const message = errorAt([...path, at]);
    return message ? `“${word}”: ${message}` : [];
  });
  const update = (entries: string[]): void => {
    const items = entries.flatMap((one) =>
      words.includes(one) ? one : readList(one, { isNumeric }),
    );
    onChange(isNumeric ? items.map((one) => readNumber(one) ?? one) : [...new Set(items)]);
  };
  return (
    <Stack gap={6}>
      <TagsInput
        id={id}
        error={errorAt(path) ?? errors.join('\n')}
        placeholder={words.length === 0 ? t('Type one, and press Enter') : undefined}
        // The kit would part a glob at its comma, and take `Makefile` for `makefile`.
        allowDuplicates
        splitChars={['\n']}
        value={words}
        onChange={update}
      />
      {/* No list at all and an empty list mean different things. */}
      {formsOf(schema).nullable && words.length === 0 && (
        <Checkbox
          label={t('Not set')}
          checked={value === null}
          onChange={({ target }) => onChange(target.checked ? null : [])}
        />
      )}
    </Stack>
  );
}
