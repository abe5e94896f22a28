import { messageOf, Outage } from '#contracts';
import type { Thread } from '#domain';
import type { Source } from '#sources';
import { fence, showConversation } from './fence.js';

/** The discussion around a request, so that "fix this" needs no tool call to make sense. */
export async function background(
  source: Source,
  { repository, number }: Thread,
  most: number,
): Promise<string> {
  try {
    return showConversation(number, await source.readConversation(repository, number), most);
  } catch (error) {
    if (error instanceof Outage) throw error;
    return fence('host', {}, `The rest of #${number} could not be read: ${messageOf(error)}`);
  }
}
