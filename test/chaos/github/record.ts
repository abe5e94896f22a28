/** What happened on GitHub, read from the simulator and its git repository and not from the product. */
export class GitHubRecord {
  constructor({ repo, users }) {
    Object.assign(this, { repo, agent: users.superagent });
  }

  #threadOf = ({ number }) => `github:${this.repo.id}:${number}`;
  #commentsOn = ({ comments, pull }) =>
    [...comments, ...(pull?.inline ?? [])].toSorted((one, other) => one.id - other.id);

  /** The id of the Trigger that each of people's doings must have become. */
  triggers() {
    const byPeople = (list, kind) =>
      list
        .filter(({ user, actor = user }) => actor !== this.agent)
        .map(({ id }) => `github:${kind}:${id}`);
    return this.repo.issues.flatMap((issue) => [
      ...(issue.user === this.agent ? [] : [`${this.#threadOf(issue)}:opened`]),
      ...byPeople(issue.comments, 'comment'),
      ...byPeople(issue.pull?.inline ?? [], 'inline-comment'),
      ...byPeople(issue.events, 'event'),
    ]);
  }

  /** The Triggers that must each have opened a Ticket. No other may have. */
  requests() {
    return this.repo.issues
      .filter(({ title }) => title.startsWith('Request '))
      .map((issue) => `${this.#threadOf(issue)}:opened`);
  }

  /** The agent's messages, oldest first within each Thread. */
  posts() {
    return this.repo.issues.flatMap((issue) =>
      this.#commentsOn(issue)
        .filter(({ user }) => user === this.agent)
        .map(({ body }) => {
          const [, messageId, text] = /^<!-- superagent:(.*):\d+ -->\n([^]*)$/.exec(body) ?? [];
          return { messageId, threadId: this.#threadOf(issue), text: text ?? body };
        }),
    );
  }

  pullRequests() {
    return this.repo.issues
      .filter(({ pull }) => pull)
      .map(({ number, closedAt, pull }) => ({
        number,
        branch: pull.head,
        state: pull.merge ? 'merged' : closedAt ? 'closed' : 'open',
        files: this.repo.git
          .run('ls-tree', '-r', '--name-only', pull.headCommit, 'notes')
          .split('\n'),
      }));
  }

  /** Commits that a branch once had, and that no branch has now. */
  lostCommits() {
    return this.repo.git
      .run('rev-list', '--reflog', '--not', '--branches')
      .split('\n')
      .filter(Boolean);
  }

  /** Every commit with its changes, and every text that the agent wrote. */
  everythingWritten() {
    const texts = this.repo.issues
      .flatMap((issue) => [issue, ...this.#commentsOn(issue)])
      .map(({ body }) => body);
    return [this.repo.git.run('log', '--all', '--patch'), ...texts].join('\n');
  }
}
