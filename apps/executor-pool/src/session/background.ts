import { messageOf, Outage } from '#contracts';
import type { Thread } from '#domain';
import type { Platforms } from '#sources';
import { fence, showConversation } from './fence.js';

/** The discussion around a request, so that "fix this" needs no tool call to make sense. */
export async function background(
  platforms: Platforms,
  { source, repository, number }: Thread,
  most: number,
): Promise<string> {
  try {
    const conversation = await platforms.source(source).readConversation(repository, number);
    return conversation ? showConversation(number, conversation, most) : '';
  } catch (error) {
    if (error instanceof Outage) throw error;
    return fence('host', {}, `The rest of #${number} could not be read: ${messageOf(error)}`);
  }
}
