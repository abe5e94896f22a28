export interface ReplayOptions {
  repo: string;
  count?: number;
  model?: string[];
  test?: string;
  repeats?: number;
  budget?: number;
  minutes?: number;
  settings?: string;
  dryRun?: boolean;
  casesFrom?: number;
  resume?: number | true;
  compare?: number[];
  json?: boolean;
}

export const DEFAULTS = { count: 10, budget: 20, minutes: 30 };
