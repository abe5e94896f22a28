import { execaSync } from 'execa';

/** Postgres refuses to run as root, so root runs it as `nobody`. Anyone else runs it as themselves. */
export function serverUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execaSync('id', [flag, 'nobody']).stdout);
  return { uid: id('-u'), gid: id('-g') };
}

export function serverUserCanReach(path: string): boolean {
  return !execaSync('/bin/sh', ['-c', 'test -x "$0"', path], {
    ...serverUser(),
    cwd: '/',
    reject: false,
  }).failed;
}
