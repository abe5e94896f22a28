import { messageOf, Outage } from '#contracts';
import type { Thread } from '#domain';
import type { Platforms } from '#sources';
import { fence, placeOf, showConversation } from './fence.js';

/** The discussion around a request, so that "fix this" needs no tool call to make sense. */
export async function background(
  platforms: Platforms,
  thread: Thread,
  most: number,
): Promise<string> {
  try {
    const conversation = await platforms.source(thread.source).readConversation(thread);
    return conversation ? showConversation(thread, conversation, most) : '';
  } catch (error) {
    if (error instanceof Outage) throw error;
    return fence(
      'host',
      {},
      `The rest of ${placeOf(thread)} could not be read: ${messageOf(error)}`,
    );
  }
}
