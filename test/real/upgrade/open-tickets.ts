import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { notesIn, notesScript } from '../../chaos/script.ts';
import { ASK, bash, QUESTION } from '../../world/scripts.js';

/** With two replicas of two slots each, the last of these has to queue. */
const BUSY = ['busy1', 'busy2', 'busy3', 'busy4', 'busy5'];
const THINKING_MS = 150;
const SOON = { timeout: 180_000 };

/** These Tickets are opened by the previous release, and left in each stage for an upgrade to find. */
export class OpenTickets {
  #thinking = new Map(BUSY.map((name) => [name, Promise.withResolvers()]));

  /** `asking` has an uncommitted file when it asks. The busy ones think until they are let go. */
  script = async (chat) => {
    await sleep(THINKING_MS);
    const notes = chat.asker === 'executor' ? notesIn(chat).map(({ note }) => note) : [];
    if (chat.steps.length > 0) await this.#thinking.get(notes[0])?.promise;
    if (notes.join() !== 'asking') return notesScript(chat);
    const steps = [bash('echo unpushed >draft'), ASK];
    return steps[chat.steps.length] ?? { text: 'Waiting for the answer.' };
  };

  async open(cluster) {
    this.scene = cluster.platforms[0].scene;
    await Promise.all(['asking', 'reviewed'].map((name) => this.#request(name)));
    await this.#sees('asking', QUESTION);
    await this.#sees('reviewed', 'Ready for review');
    const stages = async () =>
      (await cluster.sql('SELECT stage FROM tickets ORDER BY stage')).map(({ stage }) => stage);
    const [first, ...others] = BUSY;
    await this.#request(first);
    await expect.poll(stages, SOON).toContain('working');
    for (const name of others) await this.#request(name);
    await expect
      .poll(stages, SOON)
      .toEqual(['answer', 'queued', 'review', ...Array(4).fill('working')]);
  }

  /** The first stays in its model call, so its turn is cut off when its replica is replaced. */
  freeSlots() {
    for (const name of BUSY.slice(1)) this.#thinking.get(name).resolve();
  }

  /** Answers the question, comments on the pull request, and merges every Ticket's work. */
  async finish() {
    const { people, repo } = this.scene;
    this.#thinking.get(BUSY[0]).resolve();
    await people.maintainer.comments(this.#issue('Request asking').number, 'Yes, note asking.1');
    await people.reviewer.reviews(this.#issue('Note reviewed').number, {
      event: 'COMMENT',
      comments: [{ path: 'notes/reviewed/reviewed', line: 1, body: 'Please also note reviewed.1' }],
    });
    await this.#sees('reviewed', 'Noted reviewed.1.');
    for (const name of ['asking', 'reviewed', ...BUSY]) {
      await this.#sees(name, 'Ready for review');
      await people.reviewer.merges(this.#issue(`Note ${name}`).number);
    }
    expect(repo.git.run('show', 'main:draft')).toContain('unpushed');
  }

  #request = (name) =>
    this.scene.people.maintainer.opens(`@superagent please note ${name}`, `Request ${name}`);

  #issue = (title) => this.scene.repo.issues.find((issue) => issue.title === title);

  #sees(name, text) {
    const said = () =>
      [this.#issue(`Request ${name}`).comments, this.#issue(`Note ${name}`)?.pull.inline ?? []]
        .flat()
        .map(({ body }) => body)
        .join('\n');
    return expect.poll(said, SOON).toContain(text);
  }
}
