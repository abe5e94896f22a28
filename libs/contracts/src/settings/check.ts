import { z } from 'zod';
import { SETTINGS, type Settings, type SettingsGroup } from './settings.js';

export interface SettingsProblem {
  path: PropertyKey[];
  message: string;
  /** For an unknown key, the keys that may stand in its place. */
  known?: string[];
}

export type Checked<Group extends SettingsGroup> =
  { ok: true; value: Settings[Group] } | { ok: false; problems: SettingsProblem[] };

/** For what people send, where a misspelt key must be refused rather than dropped. */
export function checkSettings<Group extends SettingsGroup>(
  group: Group,
  value: unknown,
): Checked<Group> {
  const parsed = SETTINGS[group].safeParse(value);
  const problems = [
    ...unknownKeys(SETTINGS[group], value, []),
    ...(parsed.error?.issues ?? []).map(({ path, message }) => ({ path, message })),
  ];
  return problems.length > 0
    ? { ok: false, problems }
    : { ok: true, value: parsed.data as Settings[Group] };
}

function unknownKeys(
  schema: z.core.$ZodType,
  value: unknown,
  path: PropertyKey[],
): SettingsProblem[] {
  if (typeof value !== 'object' || value === null) return [];
  if (schema instanceof z.ZodUnion)
    return schema.options.flatMap((option) => unknownKeys(option, value, path));
  if (
    schema instanceof z.ZodDefault ||
    schema instanceof z.ZodPrefault ||
    schema instanceof z.ZodNullable
  )
    return unknownKeys(schema.unwrap(), value, path);
  if (Array.isArray(value))
    return schema instanceof z.ZodArray
      ? value.flatMap((item, index) => unknownKeys(schema.element, item, [...path, index]))
      : [];
  if (!(schema instanceof z.ZodObject)) return [];

  const fields = new Map(Object.entries<z.core.$ZodType>(schema.shape));
  return Object.entries(value).flatMap(([key, item]) => {
    const field = fields.get(key);
    return field
      ? unknownKeys(field, item, [...path, key])
      : [{ path: [...path, key], message: 'There is no such setting', known: [...fields.keys()] }];
  });
}
