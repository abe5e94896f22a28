import { Checkbox, NativeSelect, Stack, Switch, Textarea, TextInput } from '@mantine/core';
import { t } from 'i18next';
import type { ReactElement } from 'react';
import { term } from '../../language/terms.js';
import { Lines } from './lines.js';
import { NumberField } from './number-field.js';
import { Pairs } from './pairs.js';
import { blank, formsOf, type FieldProps } from '../schema.js';
import { isGroup } from '../values.js';
import { Words } from './words.js';

const PASSAGES = ['description', 'communication', 'request'];
const SCRIPTS = ['setup', 'command', 'check'];

/** Renders the input for one value. Validation is left to the engine. */
export function Control(props: FieldProps & { id: string }): ReactElement {
  const { id, schema, path, value, onChange, errorAt } = props;
  const { forms, nullable } = formsOf(schema);
  const [form = {}] = forms;
  const shared = { id, error: errorAt(path) };
  const orNull = (typed: unknown): void => onChange(nullable && typed === '' ? null : typed);

  if (form.type === 'boolean' && !nullable)
    return (
      <Switch
        {...shared}
        checked={value === true}
        onChange={({ target }) => onChange(target.checked)}
      />
    );

  if (form.enum || form.const || form.type === 'boolean') {
    const custom = forms.find(({ properties }) => properties);
    const choices = new Map<string, unknown>([
      ...(nullable ? [['', null] as const] : []),
      ...(form.const ? [[form.const, form.const] as const] : []),
      ...(form.enum ?? [true, false]).map((choice) => [String(choice), choice] as const),
      ...(custom ? [['custom', blank(custom)] as const] : []),
    ]);
    return (
      <NativeSelect
        {...shared}
        value={isGroup(value) ? 'custom' : String((value as string | boolean | null) ?? '')}
        data={[...choices.keys()].map((key) => ({
          value: key,
          label: key ? term('choice', key) : t('Automatic'),
        }))}
        onChange={({ target }) => onChange(choices.get(target.value))}
      />
    );
  }

  if (form.type === 'number' || form.type === 'integer')
    return (
      <NumberField
        {...shared}
        nullable={nullable}
        value={value as number | string | null}
        onChange={onChange}
      />
    );

  if (form.type === 'array')
    return path.at(-1) === 'args' ? <Lines {...props} /> : <Words {...props} />;

  if (form.type === 'object') return <Pairs {...props} />;

  if (forms.length > 1 && forms.at(-1)?.type === 'boolean')
    return (
      <Stack gap={6}>
        {value !== false && <Control {...props} schema={{ anyOf: [form, { type: 'null' }] }} />}
        <Checkbox
          id={value === false ? id : undefined}
          label={t('Turn off')}
          checked={value === false}
          onChange={({ target }) => onChange(target.checked ? false : null)}
        />
      </Stack>
    );

  const key = String(path.at(-1));
  const text = {
    ...shared,
    value: (value as string | null) ?? '',
    placeholder: nullable ? t('Not set') : undefined,
  };
  // A one-line input would drop the line breaks of a text that was saved some other way.
  return [...PASSAGES, ...SCRIPTS].includes(key) || text.value.includes('\n') ? (
    <Textarea
      {...text}
      autosize
      minRows={2}
      classNames={{ input: SCRIPTS.includes(key) ? 'script' : '' }}
      onChange={({ target }) => orNull(target.value)}
    />
  ) : (
    <TextInput {...text} onChange={({ target }) => orNull(target.value)} />
  );
}
