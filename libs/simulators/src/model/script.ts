import { call, type Chat, type Reply } from './chat.js';
import { learnerScript } from './lesson-script.js';
import { asksToStop, messagesIn, type SeenMessage } from './messages.js';
import { planScript } from './plan-script.js';
import { checkerScript, fixerScript, handBackReview, reviewerScript } from './review-script.js';
import { routerScript } from './router-script.js';

// This script replaces the model in the demo. It chooses tool calls from the conversation alone, so
// it continues wherever a restarted Executor left off. The calls themselves are real.

const NAMES_PULL = /^Pull request [#!]/;

type Steps = Generator<Reply, Reply, string>;

const BUG = 'const start = page * size;';
const FIX = 'const start = (page - 1) * size;';
const PASSED = '[exit status 0]';
const MAX_TRIES = 3;
const ASK_FIRST = /ask me first|先问我/i;

export function demoScript(chat: Chat): Reply {
  if (chat.asker === 'router') return routerScript(chat);
  if (chat.tools.includes('concerns')) return call('concerns', { concerns: [] });
  if (chat.asker === 'learner') return learnerScript(chat);
  if (chat.asker === 'executor') return handBackReview(chat) ?? fixerScript(chat) ?? execute(chat);
  if (chat.asker === 'reviewer') return reviewerScript(chat);
  if (chat.asker === 'checker') return checkerScript(chat);
  return { text: chat.asker === 'probe' ? 'Fine.' : 'The work so far is in the git history.' };
}

/** Replays the steps that were taken since the last request, to find the next one. */
function execute(chat: Chat): Reply {
  const asked = chat.messages.flatMap(({ role, text }, at) =>
    role === 'user' ? requestsIn(text).map((message) => ({ ...message, at })) : [],
  );
  const lastNote = (start: RegExp): number =>
    chat.messages.findLastIndex(({ role, text }) => role === 'user' && start.test(text));
  const recovered = lastNote(/^<host>\nThe host (restarted|was paused)/);
  const resumed = lastNote(/^<host>\nThis Ticket had ended/);
  const replied = chat.steps.filter(({ tool }) => tool === 'reply').map(({ input }) => input.to);
  const start = Math.max(asked.at(-1)?.at ?? 0, recovered);
  const earlier = chat.steps.filter(({ at }) => at < start);
  const [mandate, ...following] = asked;
  const chinese = /\p{Script=Han}/u.test(mandate?.text ?? '');
  const asksFirst = ASK_FIRST.test(mandate?.text ?? '');
  if (asksFirst && following.length === 0)
    return chat.steps.length > 0 ? { text: 'Waiting for the answer.' } : question(chinese);
  const approvedAt = lastNote(/^<host>\n.* has approved plan \d+\./);
  const plansFirst = chat.instructions.includes('A person must approve your plan');
  if (plansFirst && approvedAt < 0) return planScript(chat, following.length);
  // The messages up to the yes were about the plan.
  const later = plansFirst
    ? following.filter(({ at }) => at > approvedAt).slice(1)
    : following.slice(asksFirst ? 1 : 0);
  const open = later.filter(
    ({ id, at }) =>
      at !== mandate?.at && !earlier.some(({ tool, input }) => tool === 'reply' && input.to === id),
  );

  const play = work({
    name: /^SUPERAGENT_SHORT_NAME=(.*)$/m.exec(chat.instructions)?.[1] ?? 'ticket',
    closes: /^issue (#\d+)$/.exec(mandate?.on ?? '')?.[1],
    undelivered:
      !chat.instructions.includes("somebody else's") &&
      !earlier.some(({ result, at }) => at > resumed && NAMES_PULL.test(result)),
    hasPullRequests: chat.tools.includes('pull_request'),
    isChore: chat.instructions.includes('This work recurs on a schedule'),
    remarks: open.map(({ id }) => id),
    chinese,
    round: replied.length > 0 || open.length > 0 ? later.length : 0,
  });
  let next = play.next('');
  for (const step of chat.steps.filter(({ at }) => at > start)) {
    const result = finalResult(step, chat);
    if (result === null) return { text: 'Waiting for the job.' };
    next = next.done ? { done: true, value: { text: 'Nothing more to do.' } } : play.next(result);
  }
  return next.value;
}

function question(chinese: boolean): Reply {
  const asking = chinese
    ? { question: '页码应该从几开始？', choices: ['从 1 开始', '从 0 开始'] }
    : { question: 'Which number should the first page have?', choices: ['1', '0'] };
  return call('report', { status: 'waiting', summary: 'Asked how pages are counted.', ...asking });
}

/** A background command's result arrives later, in a <job>. This returns null until then. */
function finalResult({ result, at }: Chat['steps'][number], { messages }: Chat): string | null {
  const [, id] = /\[still running, as job (\d+)\.[^\n]*$/.exec(result) ?? [];
  if (!id) return result;
  const ending = new RegExp(`^<job id="${id}".* state="(.*)">\\n([^]*)\\n</job>$`);
  const [, state, output] =
    messages
      .slice(at)
      .map(({ text }) => ending.exec(text))
      .find(Boolean) ?? [];
  return state ? `${String(output)}\n[${state}]` : null;
}

function requestsIn(input: string): SeenMessage[] {
  const asking = messagesIn(input).filter(
    ({ kind, text }) => kind !== 'closed' && text.trim() !== '' && !asksToStop(text),
  );
  // A review that has inline comments is answered on those.
  return asking.some(({ kind }) => kind === 'inline-comment')
    ? asking.filter(({ kind }) => kind !== 'review')
    : asking;
}

interface Job {
  name: string;
  closes: string | undefined;
  /** This Ticket has to make the fix, which is in no pull request yet. */
  undelivered: boolean;
  hasPullRequests: boolean;
  /** A schedule asked for it, so there may be nothing to do. */
  isChore: boolean;
  /** These are the ids of the messages that await a reply. */
  remarks: string[];
  round: number;
  chinese: boolean;
}

function* work({
  name,
  closes,
  undelivered,
  hasPullRequests,
  isChore,
  remarks,
  round,
  chinese,
}: Job): Steps {
  let subject = 'Test that a page past the end is empty';
  if (remarks.length > 0 || (yield call('bash', { command: 'node --test' })).endsWith(PASSED)) {
    if (isChore && remarks.length === 0)
      return call('report', { status: 'dropped', summary: 'The tests pass already.' });
    yield call('write', { path: `test/${name}-${round}.test.js`, content: PAST_THE_END });
  }
  if (undelivered && (yield call('read', { path: 'src/paginate.js' })).includes(BUG)) {
    yield call('edit', { path: 'src/paginate.js', oldText: BUG, newText: FIX });
    subject = 'Count pages from 1';
  }
  const tested = yield call('bash', { command: 'node --test' });
  if (!tested.endsWith(PASSED))
    return call('report', { status: 'failed', summary: 'The tests do not pass.' });

  const body = `## What changed\n\n${subject}.${closes ? ` Fixes ${closes}.` : ''}\n\n## How it was checked\n\n\`node --test\` passes.`;
  const done = chinese ? '页码现在从 1 开始，测试已通过。' : `${subject}. The tests pass.`;
  const unchanged = chinese
    ? '无需改动，测试已通过。'
    : 'Nothing was left to change. The tests pass.';
  let needsPullRequest = undelivered && hasPullRequests;
  let verdict = '';
  for (let tries = 0; tries < MAX_TRIES; tries += 1) {
    const pushed = yield* commitAndPush(subject);
    const isNew = pushed.startsWith('Pushed');
    if (!isNew && !pushed.startsWith('There is nothing to push')) return blocked(pushed);
    if (isNew && needsPullRequest) {
      const opened = yield call('pull_request', { title: subject, body, check: 'node --test' });
      if (!NAMES_PULL.test(opened)) return blocked(opened);
    }
    const text = isNew ? 'Added a test for a page past the end.' : unchanged;
    for (const to of tries === 0 ? remarks : []) yield call('reply', { to, text });

    verdict = yield call('report', { status: 'ready', summary: isNew ? done : unchanged });
    if (!verdict.startsWith('Not ready')) return { text: 'Nothing more to do.' };
    // A new pull request is needed if the first has been merged.
    needsPullRequest = verdict.includes('in no pull request');
  }
  return blocked(verdict);
}

function* commitAndPush(subject: string): Generator<Reply, string, string> {
  yield call('bash', { command: `git add --all && git commit --quiet --message '${subject}'` });
  const pushed = yield call('push');
  const [, ahead] = /^Not pushed: (origin\/\S+) has commits that HEAD lacks/.exec(pushed) ?? [];
  if (!ahead) return pushed;
  yield call('bash', { command: `git merge --no-edit ${ahead}` });
  return yield call('push');
}

function blocked(summary: string): Reply {
  return call('report', { status: 'blocked', summary });
}

const PAST_THE_END = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { paginate } from '../src/paginate.js';

test('a page past the end is empty', () => {
  assert.deepEqual(paginate(['a', 'b', 'c'], 3, 2).items, []);
});
`;
