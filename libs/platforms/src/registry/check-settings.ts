import { z } from 'zod';
import {
  complaint,
  messageOf,
  plainComplaint,
  type Settings,
  type SettingsGroup,
} from '#contracts';
import { sameRepository } from '#domain';
import { checkMcpServer } from './check-mcp-servers.js';
import { canonicalChat, canonicalRepository } from './definitions.js';
import { isPlatformVariable } from './environment.js';
import { SETTINGS } from './settings.js';

export interface SettingsProblem {
  path: PropertyKey[];
  message: string;
  /** It is given only where `inChinese` does not know the message. */
  zh?: string;
  /** For an unknown key, the keys that may stand in its place. */
  known?: string[];
}

export type Checked<Group extends SettingsGroup> =
  { ok: true; value: Settings[Group] } | { ok: false; problems: SettingsProblem[] };

/**
 * The checks that depend on which platforms there are, by a field's `format`. Stored settings are
 * spared them, since another release may have had other platforms.
 */
const FORMATS: Partial<Record<string, { read: (value: string) => string; zh: string }>> = {
  repository: {
    read: (value) => canonicalRepository(value.trim()),
    zh: '没有这个代码托管平台，或它不支持多级群组，请检查冒号前后的名称',
  },
  chat: { read: canonicalChat, zh: '请按“平台:群 ID”的格式填写' },
  variable: {
    read(name) {
      if (isPlatformVariable(name)) throw new Error("That is one of Superagent's own variables");
      return name;
    },
    zh: '这是 Superagent 自己使用的变量',
  },
};

const REPEATED = complaint('This is in the list already', '列表中已有此项');

/** Checks what people send, where a misspelt key must be refused rather than dropped. */
export function checkSettings<Group extends SettingsGroup>(
  group: Group,
  value: unknown,
): Checked<Group> {
  const problems: SettingsProblem[] = [];
  const parsed = SETTINGS[group].safeParse(inspect(SETTINGS[group], value, [], problems), {
    error: plainComplaint,
  });
  problems.push(...(parsed.error?.issues ?? []).map(({ path, message }) => ({ path, message })));
  problems.push(...repeats(parsed.data, []));
  if (parsed.success && group === 'execution')
    problems.push(...mcpProblems(parsed.data as Settings['execution']));
  return parsed.success && problems.length === 0
    ? { ok: true, value: parsed.data }
    : { ok: false, problems };
}

function mcpProblems({ repositories }: Settings['execution']): SettingsProblem[] {
  return repositories.flatMap(({ mcpServers }, at) =>
    Object.entries(mcpServers).flatMap(([name, server]) =>
      checkMcpServer(server).map(({ path, message }) => ({
        path: ['repositories', at, 'mcpServers', name, ...path],
        message,
      })),
    ),
  );
}

/** Finds each row that has the id or the name of an earlier one, and so would never be read. */
function repeats(value: unknown, path: PropertyKey[]): SettingsProblem[] {
  if (typeof value !== 'object' || value === null) return [];
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([key, inner]) => repeats(inner, [...path, key]));
  const rows = value as { id?: string; name?: string }[];
  return rows.flatMap((row, at) => {
    const isSame = ({ id, name = '' }: typeof row): boolean =>
      row.id ? id === row.id : !!row.name && sameRepository(name, row.name);
    return rows.slice(0, at).some(isSame)
      ? [{ path: [...path, at, row.id ? 'id' : 'name'], message: REPEATED }]
      : repeats(row, [...path, at]);
  });
}

/** Adds to `problems` what the schema itself would let pass, and gives the value with its formats applied. */
function inspect(
  schema: z.core.$ZodType,
  value: unknown,
  path: PropertyKey[],
  problems: SettingsProblem[],
): unknown {
  const format = FORMATS[String(z.globalRegistry.get(schema)?.format)];
  if (format && typeof value === 'string') {
    try {
      return format.read(value);
    } catch (error) {
      problems.push({ path, message: messageOf(error).replace(/\.$/, ''), zh: format.zh });
      return value;
    }
  }
  if (schema instanceof z.ZodUnion)
    return schema.options.reduce((given, option) => inspect(option, given, path, problems), value);
  if (
    schema instanceof z.ZodDefault ||
    schema instanceof z.ZodPrefault ||
    schema instanceof z.ZodNullable
  )
    return inspect(schema.unwrap(), value, path, problems);
  if (Array.isArray(value))
    return schema instanceof z.ZodArray
      ? value.map((item, index) => inspect(schema.element, item, [...path, index], problems))
      : value;
  if (typeof value !== 'object' || value === null) return value;
  if (schema instanceof z.ZodRecord)
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        key,
        inspect(schema.valueType, item, [...path, key], problems),
      ]),
    );
  if (!(schema instanceof z.ZodObject)) return value;

  const fields = new Map(Object.entries<z.core.$ZodType>(schema.shape));
  const aliases = new Map(
    Object.entries((schema.meta()?.['x-aliases'] ?? {}) as Record<string, string>),
  );
  const entries = Object.entries(value).flatMap(([given, item]) => {
    // Another program's name for a field counts, unless ours is there too.
    const key = aliases.get(given) ?? given;
    if (key !== given && key in value) return [];
    const field = fields.get(key);
    if (field) return [[key, inspect(field, item, [...path, key], problems)] as const];
    const known = [...fields.keys()];
    problems.push({ path: [...path, key], message: 'There is no such setting', known });
    return [];
  });
  return Object.fromEntries(entries);
}
