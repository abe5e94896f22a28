/** One thing that `superagent doctor` tries for real. */
export interface Check {
  title: string;
  /** Gives what it found. A failure throws, with a message that names the cause and the fix. */
  run: (signal: AbortSignal) => Promise<string>;
}

/** What a check throws when Superagent will run, but do less than it could. */
export class Caution extends Error {}
