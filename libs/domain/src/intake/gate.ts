import type { Heard } from './trigger.js';

export type Strength = 'reject' | 'explicit';

export interface Admission {
  strength: Strength;
  reason: string;
}

type GateRow = readonly [
  matches: (trigger: Heard) => boolean,
  strength: Strength,
  reason: (sender: string) => string,
];

/** Whether a Trigger may ask for work. The first match wins. */
const GATE: readonly GateRow[] = [
  [
    (t) => t.addressed && t.listed && t.sender.kind === 'human',
    'explicit',
    (who) => `${who} is on the allowlist and addressed the agent.`,
  ],
  [
    (t) => t.addressed && t.sender.kind === 'bot',
    'reject',
    (who) => `${who} is a bot, and bots cannot ask for work.`,
  ],
  [(t) => t.addressed, 'reject', (who) => `${who} is not on the allowlist.`],
];

export function admit(trigger: Heard): Admission {
  const row = GATE.find(([matches]) => matches(trigger));
  if (!row) return { strength: 'reject', reason: 'It does not address the agent.' };
  const [, strength, reason] = row;
  return { strength, reason: reason(trigger.sender.name) };
}
