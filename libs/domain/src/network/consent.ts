const YES =
  /\b(yes|yep|yeah|y|ok|okay|sure|allow(ed)?|approved?|go ahead)\b|是的?|好的?|可以|同意|允许|^\s*1\b|👍/g;
const POLITE = /\b(please|thanks|thank you|it|them)\b|谢谢|请|吧|[\s,.!`*，。！、]/g;
const NO = /^(@\S+\s|\s)*((no|nope|n|never|deny|denied|don't|do not|2)\b|不|否|拒绝|别|👎)/;

/**
 * Reads a reply to a question about `hosts`. It is a yes only if it says nothing else, so a
 * condition or a doubt is never taken for one. A reply that quotes something else is not about them.
 * Nor is one whose quote lacks the question's `heading`, since a linked Ticket may have asked the same.
 */
export function readConsent(
  text: string,
  hosts: string[],
  heading: string | null = null,
): 'yes' | 'no' | 'unclear' {
  const lines = text.normalize('NFKC').toLowerCase().split('\n');
  const isQuoted = (line: string): boolean => line.trimStart().startsWith('>');
  const quoted = lines.filter(isQuoted).join('\n');
  if (quoted && !hosts.every((host) => quoted.includes(`\`${host}\``))) return 'unclear';
  if (quoted && heading && /`[^`]+`/.exec(quoted)?.[0] !== heading.normalize('NFKC').toLowerCase())
    return 'unclear';

  const own = lines.filter((line) => !isQuoted(line)).join('\n');
  if (NO.test(own)) return 'no';
  // With several hosts, naming one could mean that the others stay closed.
  const [only] = hosts.length === 1 ? hosts : [];
  const words = (only ? own.replaceAll(only, ' ') : own).replace(/@\S+/g, ' ');
  const rest = words.replace(YES, ' ');
  return rest !== words && rest.replace(POLITE, '') === '' ? 'yes' : 'unclear';
}
