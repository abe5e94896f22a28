import { BlockList, isIP } from 'node:net';
import { z } from 'zod';
import { readEnvironment, type Variable } from '#contracts';

/** Our own processes talk to each other on these. Programs differ in which spellings they know. */
const LOOPBACK = ['localhost', '127.0.0.1', '127.0.0.0/8', '::1', '0.0.0.0'];

export interface Proxies {
  http: URL | undefined;
  https: URL | undefined;
  /** Lists what NO_PROXY names, and loopback. */
  direct: string[];
}

/** As with curl, an address with no scheme is an HTTP proxy's. */
const proxyUrl = z
  .string()
  .transform((given) => URL.parse(given.includes('://') ? given : `http://${given}`))
  .refine(isProxyAddress)
  .transform((url) => url ?? undefined)
  .optional();

/** Throws for a malformed address, and names its variable. */
export function readProxies(env: NodeJS.ProcessEnv): Proxies {
  const { http, https } = readEnvironment(env, proxyVariables(env));
  const named = (env[spelling(env, 'NO_PROXY')] ?? '')
    .toLowerCase()
    .split(/[,;\s]+/)
    .map((entry) => entry.replace(/^\*\./, '.'))
    .filter(Boolean);
  return {
    http,
    https,
    direct: named.includes('*') ? ['*'] : [...new Set([...named, ...LOOPBACK])],
  };
}

export function proxyFor({ http, https, direct }: Proxies, target: URL): URL | undefined {
  const secure = target.protocol === 'https:';
  const host = target.hostname.replace(/^\[|\]$|\.$/g, '');
  const port = target.port || (secure ? '443' : '80');
  if (direct.some((entry) => covers(entry, host, port))) return undefined;
  return secure ? https : http;
}

/** Joins the user and the password as a Proxy-Authorization header does. */
export function credentialsOf({ username, password }: URL): string | undefined {
  return username || password ? decodeURIComponent(`${username}:${password}`) : undefined;
}

/** Returns what a service must keep out of its logs, and out of the sandbox. */
export function proxySecrets(env: NodeJS.ProcessEnv): { secrets: string[]; files: string[] } {
  const { http, https } = readProxies(env);
  // With its user before it, even a short password is long enough to be redacted.
  const written = [http, https].flatMap((url) =>
    url && credentialsOf(url)
      ? [url.password || url.username, `${url.username}:${url.password}`]
      : [],
  );
  return {
    secrets: written.flatMap((secret) => [secret, decodeURIComponent(secret)]),
    files: [env.HTTP_PROXY_FILE, env.HTTPS_PROXY_FILE].flatMap((file) => file || []),
  };
}

export function proxyVariables(
  env: NodeJS.ProcessEnv,
): Record<'http' | 'https', Variable<URL | undefined>> {
  const variable = (name: string, addresses: string): Variable<URL | undefined> => ({
    name: spelling(env, name),
    meaning: `The proxy for ${addresses} addresses.`,
    secret: true,
    schema: proxyUrl,
    fix: "an HTTP proxy's address, such as http://user:password@proxy.example.com:3128, with any of / # ? % in the password percent-encoded. SOCKS and PAC files are not supported",
  });
  return {
    http: variable('HTTP_PROXY', '`http://` and `ws://`'),
    https: variable('HTTPS_PROXY', '`https://` and `wss://`'),
  };
}

/** Lower case wins, as it does for curl and git. */
function spelling(env: NodeJS.ProcessEnv, name: string): string {
  return env[name.toLowerCase()]?.trim() ? name.toLowerCase() : name;
}

function isProxyAddress(url: URL | null): boolean {
  if (!url || !/^https?:$/.test(url.protocol) || url.pathname + url.search + url.hash !== '/')
    return false;
  try {
    credentialsOf(url);
  } catch {
    return false;
  }
  return /^[\w.:[\]-]+$/.test(url.hostname);
}

/** An entry is a domain with all that is under it, an address or a range. It may name one port. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  const [, written = entry, onlyPort = port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (onlyPort !== port) return false;
  const [name = '', bits] = written.replace(/^\.|\.$|[[\]]/g, '').split('/');
  const version = isIP(name);
  if (version === 0) return isIP(host) === 0 && (host === name || host.endsWith(`.${name}`));

  const [family, max] = version === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const prefix = bits === undefined ? max : Number.parseInt(bits, 10);
  if (isIP(host) !== version || !(prefix >= 0 && prefix <= max)) return false;
  const range = new BlockList();
  range.addSubnet(name, prefix, family);
  return range.check(host, family);
}
