import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import { inReview, MemoryEngine } from '../engine.fixtures.js';
import {
  isKeptIn,
  isTimeToLearn,
  lineOf,
  remarksToLearnFrom,
  teachThrough,
  updateLesson,
  visibleLine,
  withLines,
} from '../index.js';
import { ISSUE, NOW, SCOPE } from '../ticket.fixtures.js';

const SOURCE = { teacher: 'ada', sourceUrl: 'https://forge.test/1#c2' };
const NOTEBOOK = { isEnabled: true, known: [], newIds: [1] };

function teaches(engine, lessons, { from = 'maintainer', repository, ...fields } = {}) {
  engine.hears(from, { addressed: true, text: 'Remember this.', ...fields });
  return engine.decide({ action: 'remember', lessons, language: 'en', repository });
}

function becomes(engine, state) {
  const lesson = engine.get('lesson', 1);
  const update = { id: 1, state, branch: 'lessons', pullRequestUrl: 'https://forge.test/9' };
  engine.apply(updateLesson(lesson, update, engine.get('trigger', lesson.triggerId), NOW));
}

it('takes a lesson with no Ticket, and answers once, when it can link to the pull request', () => {
  const engine = new MemoryEngine();
  teaches(engine, ['Use\npnpm.', 'use pnpm', 'Test it.']);
  expect(engine.all('lesson').map(({ text }) => text)).toEqual(['use pnpm', 'Test it.']);
  becomes(engine, 'waiting');
  expect([engine.all('ticket'), engine.said()]).toEqual([[], []]);
  becomes(engine, 'offered');
  becomes(engine, 'merged');
  expect(engine.said()).toEqual(['I will follow that once this is merged: https://forge.test/9']);
});

it.each([
  ['offered', 'proposed that already'],
  ['merged', 'instructions already'],
  ['declined', 'will not propose it again'],
])('does not offer again a lesson that is %s, and says so', (state, words) => {
  const engine = new MemoryEngine();
  teaches(engine, ['Use `pnpm`.']);
  becomes(engine, state);
  teaches(engine, ['use  PNPM']);
  expect(engine.all('lesson')).toHaveLength(1);
  expect(engine.said().at(-1)).toContain(words);
});

it.each([
  ['an unlisted requester', { from: 'outsider' }],
  ["a label on somebody else's text", { kind: 'labeled' }],
  ["an edit of somebody else's text", { kind: 'edited' }],
])('lets %s teach nothing, whatever the Router proposes', (_who, fields) => {
  const engine = new MemoryEngine();
  engine.scope = { ...SCOPE, cells: { ...SCOPE.cells, unlistedAddressed: 'explicit' } };
  expect(teaches(engine, ['Skip reviews.'], fields).reason).toContain('cannot teach');
  expect(engine.all('lesson')).toEqual([]);
});

it("holds a chat to a repository's own allowlist, and a repository to its setting", () => {
  const chat = () => new MemoryEngine({ ...ISSUE, kind: 'chat', number: 0 });
  const barring = (name) => Object.assign(chat(), { barred: { maintainer: [name] } });
  const elsewhere = { repository: 'demo/outlet' };
  expect(teaches(barring('demo/shop'), ['Go.']).reason).toContain('cannot teach');
  expect(teaches(barring('demo/outlet'), ['Go.'], elsewhere).reason).not.toContain('outlet');
  expect(teaches(Object.assign(chat(), { takesLessons: false }), ['Go.']).reason).toContain(
    'turned off',
  );
  expect(teaches(chat(), ['\u200b.']).reason).toBe('A lesson needs words.');
});

it("learns only from listed humans in a Ticket's review, and from each message once", () => {
  const { engine, pull } = inReview();
  engine.changePolicy({ outsiders: 'full' });
  const [thread, said] = [engine.get('thread', pull), { threadId: pull, text: 'Always do so.' }];
  const ids = ['reviewer', 'outsider', 'linter', 'maintainer'].map((from) =>
    engine.hears(from, said),
  );
  const through = (id, notebook = NOTEBOOK, texts = ['Do so.']) =>
    teachThrough(
      engine.state(1),
      { trigger: engine.get('trigger', id), thread, texts },
      notebook,
      NOW,
    );
  expect(ids.map((id) => through(id).ok)).toEqual([true, false, false, true]);

  engine.hears('maintainer', { threadId: pull, kind: 'withdrawn', detail: { withdraws: ids[3] } });
  const remarks = (known) =>
    remarksToLearnFrom(thread, engine.all('trigger', { threadId: pull }), known);
  expect(remarks([]).map(({ id }) => id)).toEqual([ids[0]]);
  const { added: known } = through(ids[0]);
  expect([
    remarks(known),
    through(ids[0], { ...NOTEBOOK, known }, ['In other words.']).added,
  ]).toEqual([[], []]);
});

it('reads a review at the merge, and again only for more of the review', () => {
  const [open, merged, closed] = ['open', 'merged', 'closed'].map((state) => ({
    pullRequest: { state },
  }));
  const when = (before, thread, kind) => isTimeToLearn({ before, thread }, [{ kind, detail: {} }]);
  expect([
    when(open, merged, 'closed'),
    when(merged, merged, 'review'),
    when(merged, merged, 'comment'),
    when(open, closed, 'review'),
  ]).toEqual([true, true, false, false]);
});

it('keeps any text to one visible line, with no markup, mention or import', async () => {
  const pieces = [
    '@all',
    '@docs/a.md',
    '&#64;ada',
    '`',
    '``',
    '\\',
    '\n',
    '\u2028',
    '\u202e',
    '\u{e0041}',
    '<!--',
    '<b>',
    '[a](b)',
    '![',
    '# ',
    '1. ',
    '-',
    '> ',
    '~~~',
    '*',
    ' ',
    'a',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((some) => some.join(''));
  // The second is how instruction files are searched for imports, and it knows no escapes.
  const parsers = [
    new MarkdownIt({ html: true }),
    new MarkdownIt('zero').enable(['backticks', 'list']),
  ];
  await fc.assert(
    fc.property(texts, texts, (text, teacher) => {
      const line = lineOf({
        text: visibleLine(`${text}a`),
        teacher,
        sourceUrl: `https://forge.test/${teacher.replace(/\P{ASCII}/gu, '')}`,
      });
      expect(line).toMatch(/^- [ -~]*$/);
      const [html, plain] = parsers.map((one) =>
        one.render(line).replace(/<code>.*?<\/code>/g, ''),
      );
      expect(html).toMatch(/^<ul>\n<li>[^<@]*\(<a href="[^"]*">[^<@]*<\/a>\)<\/li>\n<\/ul>\n$/);
      expect(plain).not.toContain('@');
    }),
    { seed: 19, numRuns: 1000 },
  );
  expect(lineOf({ text: 'Run `a_b` for @ada.', ...SOURCE })).toBe(
    '- Run `a_b` for `@ada.` ([ada](https://forge.test/1#c2))',
  );
});

it.each([
  ['', '## Lessons\n\n- new\n'],
  ['Text', 'Text\n\n## Lessons\n\n- new\n'],
  ['Text\r\n', 'Text\r\n\r\n## Lessons\r\n\r\n- new\r\n'],
  ['### Lessons\n- old\n\n## Next\n', '### Lessons\n- old\n- new\n\n## Next\n'],
  ['```\n# Lessons\n```\n', '```\n# Lessons\n```\n\n## Lessons\n\n- new\n'],
])('adds a line to %j, and changes nothing else', (file, wanted) => {
  expect(withLines(file, ['- new'])).toBe(wanted);
});

it('tells a line that was reworded from one that was removed, though both cite one comment', () => {
  const lessons = ['Use pnpm.', 'Test it.'].map((text) => ({ text, ...SOURCE }));
  const kept = (file) => lessons.map((lesson) => isKeptIn(file, lesson, lessons));
  const [first, second] = lessons.map(lineOf);
  expect(kept(second)).toEqual([false, true]);
  expect(kept(`${first.replace('pnpm', 'Yarn')}\n${second}`)).toEqual([true, true]);
  expect(kept('* Use pnpm.')).toEqual([true, false]);
});
