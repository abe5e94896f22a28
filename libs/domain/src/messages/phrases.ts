/** What the host itself says to people. */
interface Phrases {
  readyForReview: (links: string) => string;
  blocked: string;
  failed: string;
  stopped: string;
  failures: Record<HostFailure, string>;
}

export const HOST_FAILURES = ['prepare', 'model', 'steps', 'crashes', 'internal'] as const;
export type HostFailure = (typeof HOST_FAILURES)[number];

const ENGLISH: Phrases = {
  readyForReview: (links) => `Ready for review: ${links}`,
  blocked: 'I am blocked, and will go on when you reply.',
  failed: 'I could not finish this. Reply here and I will try again.',
  stopped: 'Stopped.',
  failures: {
    prepare: 'The repository could not be checked out.',
    model: 'The model did not answer.',
    steps: 'The work ran past its step limit.',
    crashes: 'The host kept restarting during this work.',
    internal: 'The host ran into an error.',
  },
};

const CHINESE: Phrases = {
  readyForReview: (links) => `已完成，请审阅：${links}`,
  blocked: '我遇到了阻碍，收到回复后会继续。',
  failed: '这项工作未能完成。在这里回复，我会再试一次。',
  stopped: '已停止。',
  failures: {
    prepare: '无法检出仓库。',
    model: '模型没有响应。',
    steps: '这项工作超出了步数上限。',
    crashes: '主机在这项工作期间反复重启。',
    internal: '主机出现了错误。',
  },
};

export function phrases(language: string): Phrases {
  return /^zh\b/i.test(language) ? CHINESE : ENGLISH;
}
