import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, SetupError } from './errors.js';

export interface Variable<Value> {
  name: string;
  /** Says what it does, for the reference of variables. */
  meaning: string;
  schema: z.ZodType<Value>;
  /** Completes "Set it to …". */
  fix: string;
  /** A secret can also come from the file that NAME_FILE names. */
  secret?: true;
}

export type Values<Variables> = {
  [Key in keyof Variables]: Variables[Key] extends Variable<infer Value> ? Value : never;
};

export function urlWith(protocol: RegExp): z.ZodString {
  return z.string().refine((value) => protocol.test(URL.parse(value)?.protocol ?? ''));
}

export const httpUrl = urlWith(/^https?:$/).overwrite((value) => value.replace(/\/+$/, ''));

/**
 * A token must fit in an HTTP header. This also catches a file in another encoding, or one with
 * extra content.
 */
export const headerToken = z.string().regex(/^[!-~]+$/);

/** A secret that people choose can be any one line of text. */
export const chosenSecret = z.string().regex(/^[^\p{Cc}\uFFFD]+$/u);

export function isSet(env: NodeJS.ProcessEnv, { name, secret }: Variable<unknown>): boolean {
  return Boolean(env[name]?.trim() || (secret && env[`${name}_FILE`]?.trim()));
}

/** Runs every reader, and throws once with the problems of all of them. */
export function readAll<Results extends unknown[]>(
  ...readers: { [Index in keyof Results]: () => Results[Index] }
): Results {
  const problems: string[] = [];
  const results = readers.map((reader) => {
    try {
      return reader();
    } catch (error) {
      problems.push(messageOf(error));
      return undefined;
    }
  });
  if (problems.length > 0) throw new SetupError([...new Set(problems)].join('\n'));
  return results as Results;
}

/** Reads variables, and throws once with every problem. No message repeats a value. */
export function readEnvironment<Variables extends Record<string, Variable<unknown>>>(
  env: NodeJS.ProcessEnv,
  variables: Variables,
): Values<Variables> {
  const values = readAll(
    ...Object.entries(variables).map(
      ([key, variable]) =>
        () =>
          [key, read(env, variable)] as const,
    ),
  );
  return Object.fromEntries(values) as Values<Variables>;
}

export function optional<Value>(variable: Variable<Value>): Variable<Value | undefined> {
  return { ...variable, schema: variable.schema.optional() };
}

export function required<Value>(variable: Variable<Value | undefined>): Variable<Value> {
  return { ...variable, schema: variable.schema.nonoptional() };
}

function read(env: NodeJS.ProcessEnv, { name, schema, fix, secret }: Variable<unknown>): unknown {
  const [direct, file] = [env[name]?.trim(), secret && env[`${name}_FILE`]];
  if (direct && file) throw new Error(`${name} and ${name}_FILE are both set. Keep one.`);
  const raw = (file ? readSecret(name, file) : direct) || undefined;
  const parsed = schema.safeParse(raw);
  if (parsed.success) return parsed.data;
  if (!file) throw new Error(`${name} is ${raw ? 'not valid' : 'not set'}. Set it to ${fix}.`);
  throw new Error(
    `${name}_FILE names ${raw ? 'a file whose content is not valid' : 'an empty file'}. It must hold, in UTF-8 and with nothing else, ${fix}.`,
  );
}

/** Trimming also removes a byte order mark. */
function readSecret(name: string, file: string): string {
  try {
    return readFileSync(file, 'utf8').trim();
  } catch (error) {
    throw new Error(
      `${name}_FILE cannot be read (${messageOf(error)}). Set it to the path of a file that holds the secret.`,
      { cause: error },
    );
  }
}
