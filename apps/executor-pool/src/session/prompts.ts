import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

type PromptName = 'router' | 'executor' | 'ticket' | 'recovery' | 'compaction';

const { resolve } = createRequire(import.meta.url);
const loaded = new Map<PromptName, string>();

/** Fills the `{{name}}` gaps of a file in prompts/. What is filled in is not searched for more. */
export function prompt(name: PromptName, values: Record<string, string | number> = {}): string {
  const template = loaded.get(name) ?? readFileSync(resolve(`#prompts/${name}.md`), 'utf8').trim();
  loaded.set(name, template);
  return template.replace(/\{\{(\w+)\}\}/g, (_gap, key: string) => {
    if (!(key in values)) throw new Error(`The ${name} prompt has no value for ${key}.`);
    return String(values[key]);
  });
}
