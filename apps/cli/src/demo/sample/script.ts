import { setTimeout as sleep } from 'node:timers/promises';
import { call, demoScript, messagesIn, type Chat, type Reply } from '#simulators';
import { BRIEF, LONG, UNASKED, type SampleCase } from './cases.js';

const CASES = [...BRIEF, ...LONG];

/** Plays the sample's cases, and leaves everything else to the demo's usual script. */
export async function sampleScript(chat: Chat): Promise<Reply> {
  if (chat.asker === 'router') {
    const said = messagesIn(chat.news).map(({ text }) => text);
    const asked = CASES.find(({ request }) => said.some((text) => text.includes(request)));
    if (asked) return acceptance(asked);
    const reply = demoScript(chat);
    const [, title] = UNASKED.find(([, , body]) => chat.news.includes(body)) ?? [];
    const assessment = reply.calls?.[0]?.input;
    return title && assessment?.action === 'accept'
      ? call('assess', { ...assessment, title, scope: title, reason: 'It asks for a text fix.' })
      : reply;
  }
  const working = CASES.find(({ shortName }) =>
    chat.instructions.includes(`\nSUPERAGENT_SHORT_NAME=${shortName}-`),
  );
  const step = working?.steps[chat.steps.length];
  if (!step) return demoScript(chat);
  await sleep(chat.steps.length > 0 ? working.thinkingMs : 0, null, { ref: false });
  return step;
}

function acceptance({ title, shortName, acknowledgement: message }: SampleCase): Reply {
  return call('route', {
    action: 'accept',
    reason: 'It asks for a piece of work in this repository.',
    title,
    shortName,
    scope: title,
    language: /\p{Script=Han}/u.test(title) ? 'zh' : 'en',
    message,
  });
}
