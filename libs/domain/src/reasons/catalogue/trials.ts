import type { Wording } from '../../types/reason.js';

/** Says what a trial of the Policy could not judge. */
export const TRIALS = {
  'trial.erased': [
    'Their text has been erased, and the Gate rejects a message that says nothing.',
    '其正文已被清除，而没有内容的消息会被拒绝。',
  ],
  'trial.not-looked-up': [
    "Their senders' permissions were not looked up. A trial stops looking after {senders} senders or {seconds} s.",
    '未查询其发送者的权限。一次试算最多查询 {senders} 位发送者，最长 {seconds} 秒。',
  ],
  'trial.lookup-failed': [
    "Their senders' permissions could not be looked up: {error}",
    '无法查询其发送者的权限：{error}',
  ],
  'trial.router': [
    'The rules, and whether inferred work is observed or accepted, count only after the Gate. They take a model, and were not tried.',
    '规则，以及推断的工作是仅观察还是接受，都在准入之后才起作用。它们需要模型，因此没有试算。',
  ],
} as const satisfies Record<string, Wording>;
