import { fetchInto, type Origin } from './checkout.js';
import type { Directory } from './directory.js';

const DEEPEST = 3;

/** Gives the repository that a submodule's URL means, if the host may fetch it. */
export type Resolver = (url: string) => { origin: Origin; resolve: Resolver } | null;

/** Checks out each submodule through its own mirror, and names those that had to stay empty. */
export async function checkOutSubmodules(
  directory: Directory,
  resolve: Resolver,
  signal: AbortSignal,
  depth = 1,
): Promise<string[]> {
  const listing = await directory.text(
    '[ ! -f .gitmodules ] || git config --file .gitmodules --null --list',
    [],
    signal,
  );
  const config = new Map(
    [...listing.matchAll(/([^\0\n]+)\n([^\0]*)/g)].map(([, key = '', value = '']) => [key, value]),
  );
  const skipped: string[] = [];

  for (const [key, path] of config) {
    if (!/^submodule\..+\.path$/.test(key)) continue;
    const entry = await directory.text(
      'git ls-files --stage -- ":(literal)$1" 2>/dev/null || true',
      [path],
      signal,
    );
    const [, commit] = /^160000 (\w+)/.exec(entry) ?? [];
    if (!commit) continue;
    const source = depth <= DEEPEST ? resolve(config.get(key.replace(/path$/, 'url')) ?? '') : null;
    if (!source) {
      skipped.push(path);
      continue;
    }
    const inner = directory.within(path);
    await fetchInto(inner, source.origin, {}, signal);
    await inner.text('git checkout --quiet --detach "$1"', [commit], signal);
    await directory.text('git submodule --quiet init -- "$1"', [path], signal);
    skipped.push(
      ...(await checkOutSubmodules(inner, source.resolve, signal, depth + 1)).map(
        (deeper) => `${path}/${deeper}`,
      ),
    );
  }
  return skipped;
}
