import { schedule } from '../effects/effect.js';
import { proofSectionIn, withoutProofSection } from '../proofs/section.js';
import type { Change } from '../types/change.js';
import type { Ticket } from '../types/ticket.js';
import { linkPhrases } from './phrases.js';

const [START, END] = ['<!-- superagent:links -->', '<!-- /superagent:links -->'];
const SECTION = new RegExp(`${START}(?:(?!${START})[^])*?${END}\\s*`, 'g');

/** Writes the section that names the linked Tickets' pull requests. It is empty if there are none. */
export function linksSection(urls: string[], language: string): string {
  if (urls.length === 0) return '';
  const lines = [linkPhrases(language).goesWith, ...urls.map((url) => `- ${url}`)];
  return [START, ...lines, '', END].join('\n');
}

export function linksSectionIn(body: string): string {
  return body.match(SECTION)?.[0].trimEnd() ?? '';
}

export function withoutLinksSection(body: string): string {
  return body.replace(SECTION, '');
}

/** The section follows the proof. At the end, an unclosed code fence could hide it. */
export function withLinksSection(body: string, section: string): string {
  const rest = withoutLinksSection(body);
  if (!section) return rest;
  return [proofSectionIn(rest), section, withoutProofSection(rest)].filter(Boolean).join('\n\n');
}

/**
 * Has every pull request of the request brought up to date, when one Ticket gains one. Each Effect
 * looks for the others' only when it runs, so it does not matter which opens first.
 */
export function relink({ id, mandate: { linked } }: Ticket): Change[] {
  return (linked ? [id, ...linked] : [])
    .toSorted((one, other) => one - other)
    .map((ticketId) => {
      const key = String(ticketId);
      return schedule({ kind: 'links', key, group: key, replica: null, payload: { ticketId } });
    });
}
