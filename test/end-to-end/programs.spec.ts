import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { provideBubblewrap } from '#cli';
import { provide } from '#launcher';

const SERVER = {
  title: 'Server 7',
  names: ['server'],
  folders: [],
  accepts: (major) => major >= 7,
  conda: 'server=7',
  brew: 'server',
  apt: 'server',
  otherwise: 'Build it',
};

let directory;
const install = (name, script) =>
  writeFileSync(join(directory, 'bin', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), 'programs-'));
  mkdirSync(join(directory, 'bin'));
  vi.stubEnv('PATH', join(directory, 'bin'));
  vi.stubEnv('SUPERAGENT_CACHE_DIR', join(directory, 'cache'));
  vi.spyOn(console, 'error').mockImplementation(() => undefined);
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(directory, { recursive: true });
});

it("uses the machine's own program when it is new enough", async () => {
  install('server', 'echo Server v=7.0.15');
  install('micromamba', 'exit 1');
  expect(await provide(SERVER)).toBe(join(directory, 'bin/server'));
});

it('installs a program that is too old from conda-forge, once', async () => {
  install('server', 'echo Server v=6.2.1');
  install(
    'mamba',
    `echo "$@" >> ${directory}/calls; /bin/mkdir -p "$8/bin"
     printf '#!/bin/sh\\necho 7.1\\n' > "$8/bin/server"; /bin/chmod +x "$8/bin/server"`,
  );
  const prefix = join(directory, 'cache/server-7');
  expect([await provide(SERVER), await provide(SERVER)]).toEqual([
    `${prefix}/bin/server`,
    `${prefix}/bin/server`,
  ]);
  expect(readFileSync(join(directory, 'calls'), 'utf8')).toBe(
    `create --yes --quiet --override-channels -c conda-forge -p ${prefix} server=7\n`,
  );
});

it('does without bubblewrap when it cannot be installed', async () => {
  install('apt-get', 'exit 1');
  expect(await provideBubblewrap({})).toEqual({});
  install('micromamba', 'exit 1');
  expect(await provideBubblewrap({})).toEqual({});
  install('bwrap', 'echo bubblewrap 0.8.0');
  expect(await provideBubblewrap({})).toEqual({ SUPERAGENT_BWRAP: join(directory, 'bin/bwrap') });
});

it.each([
  ['apt-get', /^Superagent needs Server 7\. Install it with: (sudo )?apt-get install -y server$/],
  ['brew', /Install it with: brew install server$/],
  ['nothing', /^Superagent needs Server 7\. Build it, or put micromamba on the PATH\.$/],
])('names what to run on a machine with %s, and runs nothing unasked', async (tool, message) => {
  install(tool, 'exit 1');
  await expect(provide(SERVER)).rejects.toThrow(message);
});
