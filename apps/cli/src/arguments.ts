import { InvalidArgumentError } from 'commander';
import { messageOf, nestedRepositoryName, repositoryName, usageQuery } from '#contracts';
import {
  canonicalRepository,
  formatRepository,
  parseRepository,
  platformNamed,
  repositoryAtAddress,
} from '#platforms';
import { withSaved } from './local/saved-environment.js';

// Each function parses a command-line argument, or says what to type instead.

export function repository(value: string): string {
  try {
    // People paste a repository's address as often as they type its name.
    const typed = repositoryAtAddress(value.trim(), withSaved(process.env)) ?? value.trim();
    const { forge, name } = parseRepository(typed.replace(/(\.git)?\/*$/, ''));
    const schema = platformNamed(forge)?.hasNestedGroups ? nestedRepositoryName : repositoryName;
    const parsed = schema.safeParse(name);
    if (!parsed.success) throw new Error(`${String(parsed.error.issues[0]?.message)}.`);
    return canonicalRepository(formatRepository({ forge, name: parsed.data }));
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

export function repositories(value: string, earlier: string[] = []): string[] {
  return [...earlier, repository(value)];
}

export const ticketId = numberOf('Ticket');
export const evalId = numberOf('Eval');
export const runId = numberOf('run');

function numberOf(kind: string): (value: string) => number {
  return (value) => {
    if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError(`Give the ${kind}'s number.`);
    return Number(value);
  };
}

export function countUpTo(max: number): (value: string) => number {
  return (value) => {
    if (!/^[1-9]\d*$/.test(value) || Number(value) > max)
      throw new InvalidArgumentError(`Give a whole number from 1 to ${max}.`);
    return Number(value);
  };
}

export function amountOfDollars(value: string): number {
  const amount = Number(/^\$?(\d*\.?\d+)$/.exec(value.trim())?.[1]);
  if (!(amount > 0)) throw new InvalidArgumentError('Give US dollars, such as 20 or 0.50.');
  return amount;
}

export function day(value: string): string {
  if (!usageQuery.safeParse({ since: value }).success)
    throw new InvalidArgumentError('Give a date as YYYY-MM-DD.');
  return value;
}

export function webAddress(value: string): string {
  if (!/^https?:$/.test(URL.parse(value)?.protocol ?? ''))
    throw new InvalidArgumentError('Give an address that starts with https:// or http://.');
  return value.trim();
}
