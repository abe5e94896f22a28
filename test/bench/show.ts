/** Prints the figures of several runs, and makes the benchmark fail if one reaches the limit. */
export function show(title, figures, limit, unit) {
  const missed = Math.max(...figures) >= limit;
  const all = figures.map((figure) => figure.toFixed(Number.isInteger(figure) ? 0 : 2)).join(', ');
  const verdict = limit < Infinity ? ` (${missed ? 'MISSES' : 'within'} ${limit} ${unit})` : '';
  console.log(`${title}: ${all} ${unit}${verdict}`);
  if (missed) process.exitCode = 1;
}
