import { printable } from '../terminal.js';

export const EXIT_CODES = {
  completed: 0,
  /** The Router answered by itself. */
  answered: 0,
  /** There was nothing to do. */
  dropped: 0,
  ignored: 1,
  failed: 1,
  blocked: 2,
  waiting: 2,
  stopped: 130,
};

export interface AskResult {
  outcome: keyof typeof EXIT_CODES;
  ticket: number | null;
  /** Null unless something was pushed. */
  branch: string | null;
  message: string;
}

export function describeResult({ outcome, ticket, branch, message }: AskResult): string {
  const isOpen = ticket !== null && ['failed', 'blocked', 'waiting'].includes(outcome);
  return [
    printable(message),
    branch && `Branch: ${branch}`,
    isOpen && `To go on: superagent ask --ticket ${ticket} "…"`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
