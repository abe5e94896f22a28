import { call, type Chat, type Reply } from './chat.js';
import { askedToRemember } from './lesson-script.js';
import { asksForReview, asksToStop, messagesIn } from './messages.js';

/**
 * Accepts every message that addresses the agent. Of the others, it accepts only a plain request
 * for a fix.
 */
export function routerScript(chat: Chat): Reply {
  const brief = chat.inputs.findLast((input) => input.includes('\n<message ')) ?? '';
  if (brief.startsWith('<host>\nAssessment')) return assess(brief);

  const messages = messagesIn(brief);
  const said = messages.map(({ text }) => text).join('\n');
  if (brief.startsWith('<host>\nRelay')) {
    return asksToStop(said)
      ? call('route', {
          action: 'stop',
          ticketId: Number(/^- Ticket (\d+)/m.exec(brief)?.[1]),
          reason: 'They asked to stop.',
        })
      : call('route', { action: 'ignore', reason: 'It is for the Ticket to deal with.' });
  }
  const lesson = askedToRemember(said);
  if (lesson) return remember(lesson, chat.messages.at(-1)?.role === 'tool');
  return messages.some(({ asksAgent }) => asksAgent)
    ? call('route', { ...acceptance(said), ...aboutReview(said) })
    : call('route', { action: 'ignore', reason: 'It asks the agent for nothing.' });
}

function remember(lesson: string, wasRefused: boolean): Reply {
  const reason = 'It asks for something to be remembered.';
  const language = /\p{Script=Han}/u.test(lesson) ? 'zh' : 'en';
  return wasRefused
    ? call('route', { action: 'answer', reason, message: 'I cannot take that as a lesson.' })
    : call('route', { action: 'remember', reason, language, lessons: [lesson] });
}

function assess(brief: string): Reply {
  const said = brief.slice(brief.indexOf('\n<message '));
  const evidence = /please fix[^.\n]*|请修[^。\n]*/i.exec(said)?.[0] ?? null;
  const rules = [...brief.slice(0, brief.indexOf('\n\n')).matchAll(/^- ([\w-]+): /gm)].map(
    ([, id]) => id,
  );
  const verdicts = rules.map((rule, index) => {
    const matches = index === 0 && evidence !== null;
    return {
      rule,
      matches,
      reason: matches ? 'It asks for a small fix.' : 'It is not that kind of request.',
    };
  });
  const decision = evidence
    ? acceptance(said)
    : { action: 'ignore', reason: 'Nobody asks for a change.' };
  return call('assess', {
    ...decision,
    verdicts,
    evidence,
    target: evidence ? 'specified' : 'undetermined',
    designDecisionOpen: false,
  });
}

function acceptance(said: string): Record<string, unknown> {
  const chinese = /\p{Script=Han}/u.test(said);
  return {
    action: 'accept',
    reason: 'It asks for a bug to be fixed.',
    title: 'Fix the pagination of the catalogue',
    shortName: 'fix-pagination',
    scope: 'Make each page of the catalogue show the right products.',
    language: chinese ? 'zh' : 'en',
    ...(/plan first|先.{0,6}计划/i.test(said) && { planFirst: true }),
    message: chinese
      ? '我来修复商品目录的分页问题。'
      : 'I will fix the pagination of the catalogue.',
  };
}

/** Returns what differs if the message asks for a review, or for its findings to be fixed. */
function aboutReview(said: string): object {
  const [, number] = /[#!](\d+)/.exec(said) ?? [];
  const named = number ? { pullRequest: Number(number) } : {};
  if (/^(@\S+ )?(please )?fix these\b/im.test(said))
    return {
      ...named,
      title: "Fix the review's findings",
      shortName: 'fix-findings',
      scope: 'Fix what the review found.',
      message: 'I will fix these.',
    };
  if (!asksForReview(said)) return {};
  return {
    ...named,
    kind: 'review',
    reason: 'It asks for a review.',
    title: 'Review the change',
    shortName: 'review',
    scope: 'Review the change.',
    message: 'I will review this.',
  };
}
