import type { TeamPrompt } from '#store';
import { prompt } from '../session/prompts.js';

export function routerInstructions({
  communication,
  scope,
}: Record<'communication' | 'scope', Pick<TeamPrompt, 'text'>>): string {
  return prompt('router', { communication: communication.text, scope: scope.text });
}
