import { abridge, type EntryOf } from '#contracts';
import {
  describeLines,
  referenceOf,
  type FailedCheck,
  type Thread,
  type Trigger,
  type Trust,
} from '#domain';
import type { Conversation, Post } from '#platforms';

// Outside text is shown to a model inside a tag that the text cannot close, under the sender that
// the platform named.

type Tag =
  | 'message'
  | 'post'
  | 'thread'
  | 'host'
  | 'summary'
  | 'file'
  | 'job'
  | 'tool'
  | 'environment'
  | 'instructions';
type Attributes = Record<string, string | number | null | undefined>;

const MAX_LOGS_LENGTH = 16_000;
/**
 * Matches imitations of the tags that give a text authority. A `<message>` gets its authority from
 * its attributes.
 */
const IMITATION = /<(?=\s*\/?\s*(host|instructions)(?![\w-])|\s*message\s+[\w-]+\s*=)/gi;

/**
 * The model copies from these texts, and `<summary>` and `<file>` are common in code and Markdown.
 * So a tag is escaped only if it could close this fence or pass for an instruction, and the fence
 * then says so.
 */
export function fence(tag: Tag, attributes: Attributes, text: string): string {
  const safe = escapeTags(text, tag);
  return element(tag, { ...attributes, escaped: safe === text ? null : '&lt; stands for <' }, safe);
}

function escapeTags(text: string, within: Tag): string {
  const closes = within === 'post' ? 'post|thread' : within;
  return text
    .replace(IMITATION, '&lt;')
    .replace(new RegExp(`<(?=\\s*/\\s*(${closes})\\b)`, 'gi'), '&lt;');
}

export function hostNote(text: string): EntryOf<'input'> {
  return { role: 'input', weight: 'context', text: fence('host', {}, text), images: [] };
}

export function placeOf(thread: Thread): string {
  const unnumbered: Partial<Record<Thread['kind'], string>> = {
    request: 'the admin API',
    chat: 'a chat',
    branch: 'the default branch',
    schedule: 'a schedule',
  };
  return unnumbered[thread.kind] ?? `${thread.kind} ${referenceOf(thread)}`;
}

export function showTrigger(
  trigger: Trigger,
  thread: Thread,
  { trust, ...remarks }: { trust: Trust } & Attributes,
): string {
  const { id, kind, sender, detail } = trigger;
  const { title, verdict, code, ci, head } = detail;
  const attributes = {
    id,
    kind,
    on: placeOf(thread),
    from: sender.name,
    trust,
    title,
    verdict,
    file: code?.path,
    line: code && describeLines(code),
    head: ci?.head ?? head,
    ...remarks,
  };
  return fence('message', attributes, bodyOf(trigger));
}

function bodyOf({ kind, text, detail: { code, ci, withdraws } }: Trigger): string {
  if (code) return `${text}\n\nThe lines that it is about:\n${abridge(code.hunk, 2000)}`;
  if (ci)
    return (
      ci.failures
        .map((check) => showFailure(check, MAX_LOGS_LENGTH / ci.failures.length))
        .join('\n\n') || 'All checks have passed.'
    );
  if (kind === 'conflict') return 'The pull request conflicts with its base branch.';
  return withdraws ? `The message ${withdraws} was deleted or recalled.` : text;
}

export function showFailure(
  { name, url, log, failsOnBase }: FailedCheck,
  longestLog: number,
): string {
  const onBase =
    failsOnBase === null ? '' : ` On the base branch it ${failsOnBase ? 'fails too' : 'passes'}.`;
  return `${name} failed: ${url}${onBase}${log && `\nThe end of its log:\n${log.slice(-Math.ceil(longestLog)).toWellFormed()}`}`;
}

export function showConversation(
  { number }: Thread,
  { title, state, posts, isPartial }: Conversation,
): string {
  const shown = posts.map(showPost);
  if (isPartial) shown.splice(1, 0, '[… Earlier posts were left out. Its pages have them …]');
  return element('thread', { number: number || null, title, state }, shown.join('\n'));
}

export function showPost({ id, sender, text, postedAt, note }: Post): string {
  return fence('post', { id, from: sender.name, at: postedAt, note }, text);
}

function element(tag: Tag, attributes: Attributes, content: string): string {
  const written = Object.entries(attributes)
    .filter(([, value]) => value != null)
    .map(([name, value]) => ` ${name}=${JSON.stringify(escapeTags(String(value), tag))}`);
  return `<${tag}${written.join('')}>\n${content}\n</${tag}>`;
}
