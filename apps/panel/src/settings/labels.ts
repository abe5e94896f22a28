import { language } from '../language/language.js';
import { SETTING_NAMES } from './names.js';
import type { Schema } from './schema.js';

/** English help is the setting's own description, unless it has none. */
export function labelOf({ path, schema }: { path: unknown[]; schema: Schema }): {
  label: string;
  help: string;
} {
  // A server goes by the name that it was given, which is no part of its fields' keys.
  if (path.at(-2) === 'mcpServers') return { label: String(path.at(-1)), help: '' };
  const keys = path.filter((key, at) => typeof key === 'string' && path[at - 1] !== 'mcpServers');
  const named = keys.map((_, from) => SETTING_NAMES[keys.slice(from).join('.')]).find(Boolean);
  const { title, 'x-zh': zh } = schema;
  const [english, chinese, chineseHelp, englishHelp] = title
    ? [title, zh?.title, zh?.description]
    : (named ?? []);
  const described = (englishHelp ?? schema.description ?? '').replace(/\bNull\b/g, 'Not set');
  return language() === 'zh' && chinese
    ? { label: chinese, help: chineseHelp ?? '' }
    : { label: english ?? String(keys.at(-1)), help: described };
}
