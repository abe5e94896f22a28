import slugify from '@sindresorhus/slugify';

const LONGEST = 40;

/** Safe as a directory and in a ref whatever was suggested, and unique by the Ticket's id. */
export function shortNameOf(suggestion: string, ticketId: number): string {
  const slug = slugify(suggestion).slice(0, LONGEST).replace(/-$/, '');
  return `${slug || 'ticket'}-${ticketId}`;
}

export function branchOf(shortName: string): string {
  return `superagent/${shortName}`;
}
