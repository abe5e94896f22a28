/** This many standard deviations hold 95% of a normal distribution. */
const Z = 1.96;

/** Returns Wilson's 95% interval for a pass rate, which stays sound for a handful of cases. */
export function passRateInterval(passed: number, cases: number): [low: number, high: number] {
  if (cases === 0) return [0, 1];
  const centre = passed + Z ** 2 / 2;
  const margin = Z * Math.sqrt((passed * (cases - passed)) / cases + Z ** 2 / 4);
  const scale = cases + Z ** 2;
  return [
    passed === 0 ? 0 : (centre - margin) / scale,
    passed === cases ? 1 : (centre + margin) / scale,
  ];
}

/**
 * Takes the numbers of cases that only one of two models passed, and returns the chance of so
 * uneven a split between equally good models. This is McNemar's exact test.
 */
export function chanceOfSplit(onlyFirst: number, onlySecond: number): number {
  const total = onlyFirst + onlySecond;
  let term = 0.5 ** total;
  let tail = 0;
  for (let count = 0; count <= Math.min(onlyFirst, onlySecond); count += 1) {
    tail += term;
    term *= (total - count) / (count + 1);
  }
  return Math.min(1, 2 * tail);
}
