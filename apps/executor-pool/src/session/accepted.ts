import type { Answer } from '#domain';

/** For a tool: the engine's refusal becomes the call's error, which the model can act on. */
export function accepted<Fields>(answer: Answer<Fields>): Fields {
  if (!answer.ok) throw new Error(answer.reason);
  return answer;
}
