import {
  complaint,
  secretsNamedIn,
  variableName,
  withSecrets,
  type McpServerSettings,
} from '#contracts';
import { isPlatformVariable } from './environment.js';

// Stored settings are spared these checks, so that a later release can recognise more credentials.

const COMPLAINTS = {
  neither: complaint('Give it either a command or a url', '请填写命令或地址，二者只能选一'),
  type: complaint(
    'Write stdio for a command, and http or sse for a url',
    '命令对应 stdio，地址对应 http 或 sse',
  ),
  onlyHttp: complaint('Only a server with a url takes this', '只有带地址的服务器才能填写此项'),
  onlyStdio: complaint('Only a server with a command takes this', '只有带命令的服务器才能填写此项'),
  address: complaint(
    'Write an address that starts with https:// or http:// and its host',
    '请填写以 https:// 或 http:// 加主机名开头的地址',
  ),
  userInAddress: complaint(
    'An address takes no user or password. Send them in a header, as Authorization: Basic ${NAME}',
    '地址中不能包含用户名或密码。请改用请求头，写作 Authorization: Basic ${NAME}',
  ),
  literal: complaint(
    "This looks like a credential, and settings store none. Put it in the executor's environment, and write ${NAME} in its place",
    '这看起来是凭据，而设置中不保存凭据。请把它放入执行器的环境变量，并在此处写 ${NAME}',
  ),
  reference: complaint(
    "Name a secret as ${NAME}, where NAME is a variable of the executor's environment",
    '请用 ${NAME} 引用密钥，其中 NAME 是执行器的环境变量',
  ),
  own: complaint(
    "That names one of Superagent's own variables. Give the server a credential of its own, under another name",
    '这里引用了 Superagent 自己使用的变量。请为该服务器另设凭据，并使用其他名称',
  ),
  secretInSandbox: complaint(
    'A server with a command runs in the sandbox, where the model could read a credential. Run it elsewhere, and give its url',
    '带命令的服务器在沙箱中运行，模型可以读到那里的凭据。请在别处运行它，并填写其地址',
  ),
  notFilledIn: complaint(
    "${…} is not filled in for a server with a command, which gets no secret. Write the value, or . for the Ticket's directory. If it needs a secret, run it elsewhere and give its url",
    '带命令的服务器得不到密钥，${…} 也不会被替换。请直接填写值，工单目录写作 . 。如果需要密钥，请在别处运行它，并填写其地址',
  ),
};

/** Matches the name of a header, variable, flag or query parameter that holds a credential. */
const CREDENTIAL_NAME =
  /(token|secret|passw(or)?d|credentials?|authorization|cookie|(api|access|private)[_-]?key|(^|[_-])(key|auth|pat|pass))$/i;

/** Matches a password in an address, a bearer token, and the tokens that have well-known prefixes. */
const CREDENTIAL =
  /:\/\/[^\s/:@]*:[^\s/@]+@|\bBearer\s+[\w.~+/-]{8}|\b(gh[pousr]_|[a-z]{2,9}_pat_|glpat-|xox[a-z]-|sk[-_]|lin_api_|ntn_|sntry[su]_|AKIA|eyJ)[\w-]{16}/;

/** Superagent's clients read these too, and they may hold a password. */
const CONNECTION_VARIABLE = /^(PG[A-Z]+|(https?|all)_proxy)$/i;

type Finding = [path: PropertyKey[], message: string | false];

/** Finds what would keep a server from working, and each credential that is out of place. */
export function checkMcpServer(
  server: McpServerSettings,
): { path: PropertyKey[]; message: string }[] {
  return findingsOf(server).flatMap(([path, message]) => (message ? { path, message } : []));
}

function findingsOf({ type, url, headers, command, args, env }: McpServerSettings): Finding[] {
  if (url !== null && command === null)
    return [
      [['type'], type === 'stdio' && COMPLAINTS.type],
      [['args'], args.length > 0 && COMPLAINTS.onlyStdio],
      [['env'], Object.keys(env).length > 0 && COMPLAINTS.onlyStdio],
      [['url'], checkAddress(url)],
      ...Object.entries(headers).map(([name, value]): Finding => [
        ['headers', name],
        checkOnHost(name, value),
      ]),
    ];
  if (command !== null && url === null)
    return [
      [['type'], type !== null && type !== 'stdio' && COMPLAINTS.type],
      [['headers'], Object.keys(headers).length > 0 && COMPLAINTS.onlyHttp],
      [['command'], checkInSandbox('', command)],
      ...args.map((arg, at): Finding => [['args', at], checkArgument(arg, args[at - 1])]),
      ...Object.entries(env).map(([name, value]): Finding => [
        ['env', name],
        checkInSandbox(name, value),
      ]),
    ];
  return [[['url'], COMPLAINTS.neither]];
}

/** The host must be written out, so that the settings show where a credential is sent. */
function checkAddress(url: string): string | false {
  if (/^\w+:\/\/[^/?#]*@/.test(url)) return COMPLAINTS.userInAddress;
  const parsed = /^https?:\/\/[^/?#$]+([/?#]|$)/i.test(url) && URL.parse(url);
  if (!parsed) return COMPLAINTS.address;
  const parts: [string, string][] = [['', url], ...parsed.searchParams];
  return parts.map(([name, value]) => checkOnHost(name, value)).find(Boolean) ?? false;
}

function checkOnHost(name: string, value: string): string | false {
  const named = secretsNamedIn(value);
  const rest = withSecrets(value, () => '');
  if (rest.includes('${')) return COMPLAINTS.reference;
  if (named.some(isOwnVariable)) return COMPLAINTS.own;
  const isLiteral = CREDENTIAL.test(rest) || (named.length === 0 && holdsCredential(name, value));
  return isLiteral && COMPLAINTS.literal;
}

function isOwnVariable(name: string): boolean {
  return (
    !variableName.safeParse(name).success ||
    isPlatformVariable(name) ||
    CONNECTION_VARIABLE.test(name)
  );
}

/** A flag's value is after its `=`, or in the next argument. */
function checkArgument(arg: string, previous = ''): string | false {
  const [, name, value = ''] = /^([\w-]+)[=:](.*)$/s.exec(arg) ?? [];
  const flag = /^-(?!-no-)[\w-]+$/.test(previous) && !arg.startsWith('-') ? previous : '';
  return checkInSandbox(flag, arg) || (name !== undefined && checkInSandbox(name, value));
}

function checkInSandbox(name: string, value: string): string | false {
  if (holdsCredential(name, value)) return COMPLAINTS.secretInSandbox;
  return value.includes('${') && COMPLAINTS.notFilledIn;
}

function holdsCredential(name: string, value: string): boolean {
  const isSwitch = /^(|true|false|none|\d)$/i.test(value);
  return CREDENTIAL.test(value) || (CREDENTIAL_NAME.test(name) && !isSwitch);
}
