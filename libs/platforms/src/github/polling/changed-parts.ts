import type { Round } from '../../contract/polling.js';

const CURSOR = 'part ';
const DAY_MS = 86_400_000;

/**
 * Reads one part of a repository, unless its fingerprint shows that nothing has changed. `read`
 * returns false if it must run again although nothing changes.
 *
 * Each change is read twice, since GitHub's times are whole seconds and its two APIs may lag behind
 * each other. Every part is also read each day, in case a fingerprint is blind to some change.
 */
export async function readIfChanged(
  round: Round,
  part: string,
  read: () => Promise<unknown>,
): Promise<void> {
  const { cursors, fingerprint } = round;
  if (!fingerprint?.[part]) {
    await read();
    return;
  }
  const key = CURSOR + part;
  const version = `${fingerprint[part]} ${Math.floor(Date.now() / DAY_MS)}`;
  if (cursors[key] === version) return;
  const isAgain = cursors[key] === `${version} once`;
  const isSettled = (await read()) !== false && isAgain;
  cursors[key] = isSettled ? version : `${version} once`;
  if (!isSettled) round.pollAgain();
}

/** Forgets the parts that a repository no longer has, such as a pull request that was merged. */
export function forgetOldParts({ cursors, fingerprint }: Round): void {
  for (const key of Object.keys(cursors))
    if (fingerprint && key.startsWith(CURSOR) && !(key.slice(CURSOR.length) in fingerprint))
      Reflect.deleteProperty(cursors, key);
}
