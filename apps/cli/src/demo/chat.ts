import { setTimeout as sleep } from 'node:timers/promises';
import { SETTINGS } from '#platforms';
import { openDatabase, readSettings, saveSettings } from '#store';

/** This is the conversation that the maintainer's request began. */
interface DemoConversation {
  /** Lists what the agent has written there. */
  said(): string[];
  /** Lists the labels of the buttons under the agent's last message. */
  buttons(): string[];
  click(label: string): Promise<unknown>;
}

/** A simulated chat with one group, in which the maintainer is listed and the outsider is not. */
export interface DemoChat {
  name: string;
  title: string;
  env: Record<string, string>;
  /** Outside scripts find these among the test bed's addresses. */
  addresses: object;
  group: { id: string; name: string };
  maintainerId: string;
  /** The maintainer asks in these words. */
  request: string;
  asks(image: Buffer): Promise<DemoConversation>;
  /** Counts all that the agent has written, wherever it is. */
  countSaid(): number;
  isConnected(): boolean;
}

export async function listenTo(
  chat: DemoChat,
  databaseUrl: string,
  repository: string,
): Promise<void> {
  const database = await openDatabase(databaseUrl);
  try {
    const { revisions, sources, policy } = await readSettings(database.manager);
    const heard = {
      chats: [{ id: chat.group.id, name: chat.group.name, repository }],
      otherChats: { repository },
      direct: { repository },
      checkSeconds: 1,
      writeIntervalSeconds: 0,
    };
    for (const [group, value] of [
      ['sources', { ...sources, [chat.name]: heard }],
      ['policy', { ...policy, [chat.name]: { allowlist: [chat.maintainerId] } }],
    ] as const)
      await saveSettings(database.manager, {
        group,
        value: SETTINGS[group].parse(value),
        revision: revisions[group],
        author: 'demo',
      });
  } finally {
    await database.destroy();
  }
}

export async function untilConnected(chat: DemoChat, signal: AbortSignal): Promise<void> {
  while (!chat.isConnected()) await sleep(20, null, { signal });
}
