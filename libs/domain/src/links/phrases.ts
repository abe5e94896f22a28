interface LinkPhrases {
  willDo: string;
  /** This reads the same whether the repository exists, is configured, or bars the requester. */
  notPermitted: (repositories: string) => string;
  overLimit: (repositories: string, limit: number) => string;
  goesWith: string;
}

const ENGLISH: LinkPhrases = {
  willDo: 'I will work on this:',
  notPermitted: (repositories) =>
    `I have not taken on the part in ${repositories}, because you cannot ask for work there from here.`,
  overLimit: (repositories, limit) =>
    `I have not taken on the part in ${repositories}, because one person can have at most ${limit} pieces of work open. Ask again when some is merged or closed.`,
  goesWith: 'This is one part of a change. It goes with:',
};

const CHINESE: LinkPhrases = {
  willDo: '我来处理：',
  notPermitted: (repositories) =>
    `${repositories} 中的部分我没有接下：你不能从这里请求那里的工作。`,
  overLimit: (repositories, limit) =>
    `${repositories} 中的部分我没有接下：每人最多只能有 ${limit} 项进行中的工作。请在合并或关闭一些之后重新提出。`,
  goesWith: '这是一项改动的一部分，与之配套的还有：',
};

export function linkPhrases(language: string): LinkPhrases {
  return /^zh\b/i.test(language) ? CHINESE : ENGLISH;
}
