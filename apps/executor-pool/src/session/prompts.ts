import type { Note } from '#domain';
import { shippedPrompt } from '#store';

type PromptName =
  | 'router'
  | 'executor'
  | 'subagent'
  | 'reviewer'
  | 'review-check'
  | `notes/${'another-look' | 'findings'}`
  | 'team'
  | 'ticket'
  | 'compaction'
  | 'second-look'
  | 'lessons'
  | `notes/${'plan-first' | 'scheduled' | 'unproved'}`
  | `notes/${'filtered' | 'host-refused' | 'host-forbidden' | 'set-up-on-base'}`
  | `notes/${'part' | 'asked-elsewhere' | 'linked' | 'linked-private'}`
  | `notes/${'mcp-unavailable' | 'mcp-too-many'}`
  | `runtimes/${'built-in' | 'acp'}`
  | `notes/${Note | 'afresh' | 'folder' | 'not-fetched' | 'agent-restarted' | 'attached' | 'checkpoint-behind' | 'checkpoint-lost' | 'no-reply' | 'undelivered' | 'continue' | 'images' | 'lfs' | 'signing' | 'no-checkpoint' | 'policy' | 'status'}`;

/**
 * Fills the `{{name}}` placeholders of a file in prompts/. Inserted values are not searched for
 * more placeholders.
 */
export function prompt(name: PromptName, values: Record<string, string | number> = {}): string {
  return shippedPrompt(name).replace(/\{\{(\w+)\}\}/g, (_gap, key: string) => {
    if (!(key in values)) throw new Error(`The ${name} prompt has no value for ${key}.`);
    return String(values[key]);
  });
}
