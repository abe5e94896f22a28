/** Forges and git write these subjects, which say nothing of the change. */
const MERGE_SUBJECT = /^Merge (pull request|(remote-tracking )?branch(es)?|tag|commit) .*/;
/** Some forges put the pull request's title inside their subject. */
const TITLED_MERGE = /^Merge pull request '(.*)' \(#\d+\) from .*|^Merged PR \d+: (.*)/;
/** These lines name people, or say where the finished change can be found. */
const BOOKKEEPING =
  /^([\w-]+-(by|on)|change-id|pr-url|pull-request|differential revision):|^see merge request |^\(cherry picked from |^#\s*(conflicts:|\t)/i;
const PULL_NUMBER = /[ \t]*\([#!]\d+\)[ \t]*$/gm;

/**
 * Says what a past change was for, in its authors' words. A merge's own message comes first in
 * `messages`, and then those of the commits that it brought in. Returns null if they say too little.
 */
export function requestFrom(messages: string[]): string | null {
  const said = messages.map((message) =>
    message
      .replace(TITLED_MERGE, '$1$2')
      .replace(MERGE_SUBJECT, '')
      .split(/\r?\n/)
      .filter((line) => !BOOKKEEPING.test(line))
      .join('\n')
      .replace(PULL_NUMBER, '')
      .trim(),
  );
  const request = [...new Set(said)].filter(Boolean).join('\n\n');
  const words = new Intl.Segmenter('en', { granularity: 'word' }).segment(request.slice(0, 200));
  return [...words].filter(({ isWordLike }) => isWordLike).length > 1 ? request : null;
}
