import { password, select, text } from '@clack/prompts';
import { messageOf, SetupError } from '#contracts';
import * as read from '../arguments.js';

export async function repository(): Promise<string> {
  return typed('Which repository should Superagent work in?', 'owner/name', read.repository);
}

export async function model(): Promise<NodeJS.ProcessEnv> {
  const provider = await choice('Whose model should it use?', {
    deepseek: 'DeepSeek',
    anthropic: 'Anthropic',
    compatible: 'Another, with an OpenAI-compatible API',
  });
  const url =
    provider === 'compatible'
      ? await typed("The API's address", 'https://api.openai.com/v1', read.webAddress)
      : undefined;
  const name =
    provider === 'deepseek'
      ? undefined
      : await typed("The model's name", provider === 'anthropic' ? 'claude-…' : '', word);
  return {
    SUPERAGENT_MODEL: name,
    SUPERAGENT_MODEL_URL: url,
    SUPERAGENT_MODEL_KEY: await secret('The API key'),
  };
}

export async function account(
  name: string,
): Promise<{ token: string } | { organization: string | null }> {
  const [owner = ''] = name.split('/');
  const kind = await choice('It needs a GitHub account of its own. Which kind?', {
    organization: `A new GitHub App of the organization ${owner}, made in your browser`,
    personal: 'A new GitHub App of your own account, made in your browser',
    token: 'A user that you have made for it, with a token',
  });
  if (kind !== 'token') return { organization: kind === 'organization' ? owner : null };
  return { token: await secret('Its token, which may write Contents, Issues and Pull requests') };
}

export async function anotherAccount(): Promise<boolean> {
  const options = { again: 'I have mended that: try again', another: 'Use another token or App' };
  return (await choice('What now?', options)) === 'another';
}

async function choice<Value extends string>(
  message: string,
  labels: Record<Value, string>,
): Promise<Value> {
  const options = Object.entries<string>(labels).map(([value, label]) => ({ value, label }));
  return answered(await select({ message, options })) as Value;
}

async function typed(
  message: string,
  placeholder: string,
  parse: (value: string) => string,
): Promise<string> {
  return parse(answered(await text({ message, placeholder, validate: validator(parse) })));
}

async function secret(message: string): Promise<string> {
  return word(answered(await password({ message, validate: validator(word) })));
}

function word(value: string): string {
  if (!/^[!-&(-~]+$/.test(value.trim())) throw new Error('Give it with no spaces or quotes.');
  return value.trim();
}

function validator(parse: (value: string) => string): (value?: string) => string | undefined {
  return (value = '') => {
    try {
      parse(value);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
}

function answered(answer: string | symbol): string {
  if (typeof answer === 'symbol')
    throw new SetupError('Stopped. What had passed its check is saved for the next time.');
  return answer;
}
