import slugify from '@sindresorhus/slugify';

const LONGEST = 40;

/** Safe as a directory and in a ref whatever was suggested, and unique by the Ticket's id. */
export function shortNameOf(suggestion: string, ticketId: number): string {
  const slug = slugify(suggestion).slice(0, LONGEST).replace(/-$/, '');
  return `${slug || 'ticket'}-${ticketId}`;
}

/** A pull request is bound by its branch's last segment, so a later branch has its number before that. */
export function branchOf(shortName: string, assignment = 1): string {
  return assignment === 1 ? `superagent/${shortName}` : `superagent/${assignment}/${shortName}`;
}
