export const MEASURES = ['tokens', 'cost', 'steps'] as const;
export type Measure = (typeof MEASURES)[number];

/** A step is one model call. Cost is in US dollars. */
export type Spend = Record<Measure, number>;
export type Budget = Record<Measure, number | null>;

export const WARNING_SHARE = 0.8;

/** The first measure of which at least `share` of the budget is spent. */
export function reached(spend: Spend, budget: Budget, share = 1): Measure | undefined {
  return MEASURES.find((measure) => spend[measure] >= (budget[measure] ?? Infinity) * share);
}
