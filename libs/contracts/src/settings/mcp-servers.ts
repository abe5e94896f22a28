import { z } from 'zod';
import { complaint } from '../complaints.js';
import { text, words } from '../text.js';
import { seconds } from './fields.js';

const variable = z
  .string()
  .regex(
    /^[A-Za-z_]\w*$/,
    complaint('Write a name of letters, digits and _', '名称只能包含字母、数字和 _'),
  );

const header = z
  .string()
  .regex(
    /^[\w-]+$/,
    complaint(
      'Write the name of a header, such as Authorization',
      '请填写请求头的名称，例如 Authorization',
    ),
  );

/** A value that was copied from a web page may have a no-break space after `Bearer`. */
const headerValue = words.overwrite((given) => given.replace(/\p{Zs}/gu, ' '));

/** The fields are those of other programs' `mcpServers`, so that a block can be pasted from one. */
const mcpServer = z
  .object({
    type: z
      .enum(['stdio', 'http', 'streamable-http', 'sse'])
      .nullable()
      .default(null)
      .describe('How it is reached. Null for stdio with a command, and http with a url.'),
    url: words
      .nullable()
      .default(null)
      .describe('The address of a server that the host calls over HTTP.'),
    headers: z
      .record(header, headerValue)
      .default({})
      .describe("Sent with each request. ${NAME} is a secret in the executor's environment."),
    command: words
      .nullable()
      .default(null)
      .describe("The program of a server that runs in the sandbox, in the Ticket's directory."),
    args: z.array(text).default([]).describe("The program's arguments."),
    env: z
      .record(variable, text)
      .default({})
      .describe('Variables for the program. The model can read them.'),
    allowedTools: z
      .array(words)
      .default([])
      .describe(
        'The only tools that the agent may call, by name or as a glob such as get_*. The doctor command lists them.',
      ),
    public: z
      .boolean()
      .default(false)
      .describe("Offer it also to a Ticket that an outsider asked for, or that has a fork's code."),
    timeoutSeconds: seconds.default(60).describe('The limit for one call, with starting it.'),
    disabled: z.boolean().default(false).describe('Keep these settings, but do not use it.'),
  })
  .meta({
    'x-aliases': {
      serverUrl: 'url',
      httpUrl: 'url',
      tools: 'allowedTools',
      includeTools: 'allowedTools',
      autoApprove: 'allowedTools',
      alwaysAllow: 'allowedTools',
    },
  });
export type McpServerSettings = z.infer<typeof mcpServer>;

export const mcpServers = z.record(words.max(100), mcpServer).default({});

/** Matches `${NAME}` and `${env:NAME}`, which are the two common ways to name a secret. */
const REFERENCE = /\$\{(?:env:)?([A-Za-z_]\w*)\}/g;

export function secretsNamedIn(value: string): string[] {
  return [...value.matchAll(REFERENCE)].map(([, name = '']) => name);
}

export function withSecrets(value: string, secretNamed: (name: string) => string): string {
  return value.replace(REFERENCE, (_reference, name: string) => secretNamed(name));
}
