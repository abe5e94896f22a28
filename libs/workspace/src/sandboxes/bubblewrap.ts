import { existsSync, globSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { runProcess, TRUSTED_CERTIFICATES } from './process.js';
import { ownFolders, Sandbox, type Enclosure, type Mount, type SandboxCommand } from './sandbox.js';

/** Programs, and only as much of /etc as they need: the rest of it is where machines keep secrets. */
const SYSTEM = [
  '/{usr,bin,sbin,lib,lib32,lib64}',
  '/etc/{alternatives,ld.so.*,passwd,group,hosts,resolv.conf,nsswitch.conf,protocols,services,localtime,os-release}',
  '/etc/{ssl/certs,ssl/openssl.cnf,ssl/cert.pem,ca-certificates,pki/tls/certs,pki/ca-trust,fonts,mime.types,java*,python*}',
];

/**
 * Each command gets namespaces of its own: it sees the machine's programs read-only, its Ticket's
 * folders, its own processes, and nothing else.
 */
export class Bubblewrap extends Sandbox {
  readonly kind = 'bubblewrap';
  private readonly system: Mount[];

  /** `hidden` stays out of sight even where a mount contains it. */
  constructor(
    private readonly executable: string,
    private readonly hidden: string[],
  ) {
    super();
    const node = ['bin', 'lib', 'include'].map((folder) => join(process.execPath, '../..', folder));
    const certificates = TRUSTED_CERTIFICATES.flatMap((name) => process.env[name] || []);
    const system = globSync(SYSTEM);
    const extra = [...node, ...certificates].filter(
      (path) => !system.some((root) => contains(root, path)),
    );
    this.system = [...system, ...extra]
      .filter((path) => existsSync(path))
      .map((path) => ({ path, writable: false }));
  }

  run(command: SandboxCommand): Promise<number> {
    const { enclosure, cwd, argv, env } = command;
    const isolation = [
      '--unshare-all',
      ...(enclosure.network ? ['--share-net'] : []),
      '--cap-drop',
      'ALL',
      '--die-with-parent',
      '--new-session',
    ];
    const variables = Object.entries({ HOME: enclosure.home, TMPDIR: enclosure.temp, ...env });
    return runProcess({
      ...command,
      cwd: '/',
      // Variables go in by a pipe. As arguments they would be in the process list, and as bubblewrap's
      // own, a PATH or LD_LIBRARY_PATH could make the host run something that the model wrote.
      env: {},
      aside: variables.map(([name, value]) => `--setenv\0${name}\0${value}\0`).join(''),
      argv: [
        this.executable,
        '--args',
        '4',
        ...isolation,
        '--proc',
        '/proc',
        '--dev',
        '/dev',
        ...this.layout(enclosure),
        '--chdir',
        cwd,
        '--',
        ...argv,
      ],
    });
  }

  private layout(enclosure: Enclosure): string[] {
    const { directory, temp, mounts } = enclosure;
    const own = ownFolders(enclosure).map((path) => ({ path, writable: true }));
    const hidden = [...this.hidden, join(directory, '..')].filter((path) => existsSync(path));
    const isOurs = ({ path }: Mount): boolean =>
      hidden.some((root) => root !== path && contains(root, path));
    const outer = [...this.system, ...mounts.filter((mount) => !isOurs(mount))];
    const inner = [...mounts.filter(isOurs), ...own];

    // Nothing is mounted below a folder that the model can write, where it could plant a symlink.
    const sharedTemp = ![...outer, ...inner].some(({ path }) => contains('/tmp', path));
    return [
      ...(sharedTemp ? ['--bind', temp, '/tmp'] : ['--tmpfs', '/tmp']),
      ...outer.flatMap(bind),
      ...hidden.flatMap((path) => mask(path, outer)),
      ...inner.flatMap(bind),
    ];
  }
}

function bind({ path, writable }: Mount): string[] {
  return [writable ? '--bind' : '--ro-bind', path, path];
}

/** Covers a path wherever a mount would show it, under whatever name a symlink gives it there. */
function mask(path: string, mounts: Mount[]): string[] {
  const real = realpathSync(path);
  return mounts.flatMap((mount) => {
    const root = existsSync(mount.path) ? realpathSync(mount.path) : null;
    if (!root || !contains(root, real)) return [];
    const shown = join(mount.path, real.slice(root.length));
    return statSync(real).isDirectory() ? ['--tmpfs', shown] : ['--ro-bind', '/dev/null', shown];
  });
}

function contains(folder: string, path: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}
