interface LessonPhrases {
  proposed: (url: string) => string;
  onBranch: (branch: string) => string;
  known: string;
  merged: string;
  declined: string;
  failed: string;
  title: string;
  body: string;
}

const ENGLISH: LessonPhrases = {
  proposed: (url) => `I will follow that once this is merged: ${url}`,
  onBranch: (branch) => `I will follow that once the branch \`${branch}\` is merged.`,
  known: 'I have proposed that already, and will follow it once it is merged.',
  merged: 'That has been added to the repository’s instructions already.',
  declined:
    'That was proposed before and turned down, so I will not propose it again. You can add it to the instruction file yourself.',
  failed: 'I could not propose that. Whoever runs Superagent can see why, and have it tried again.',
  title: 'Add lessons to the instructions for coding agents',
  body: `Each new line is something that a person asked me to remember, or corrected in a review. It names its source.

- Merging this is the approval. Until then, I follow none of it.
- Edit any line, and your edit stays. Remove one, and I will not offer it again.
- Closing this turns down all of it.

While this is open, further lessons are added to it.`,
};

const CHINESE: LessonPhrases = {
  proposed: (url) => `这个拉取请求合并后，我就会照做：${url}`,
  onBranch: (branch) => `分支 \`${branch}\` 合并后，我就会照做。`,
  known: '这一条我已经提交过了，合并后就会照做。',
  merged: '这一条已经加入仓库的说明文件了。',
  declined: '这一条之前提交过，但没有被采纳，所以我不会再次提交。你可以自己把它写进说明文件。',
  failed: '这一条未能提交。Superagent 的管理员可以查看原因并重试。',
  title: '把经验加入给编码智能体的说明',
  body: `新增的每一行，都是有人让我记住的，或在评审中纠正过的，并注明了出处。

- 合并即表示批准。在此之前，我不会照做。
- 你可以修改任何一行，修改会被保留。删掉的行，我不会再次提交。
- 关闭即表示全部不采纳。

在它合并或关闭之前，新的经验会继续加到这里。`,
};

export function lessonPhrases(language: string): LessonPhrases {
  return /^zh\b/i.test(language) ? CHINESE : ENGLISH;
}
