import type { PauseStateView } from '#contracts';
import type { Remote } from './remote.js';

export async function pause(remote: Remote, { hard }: { hard?: boolean }): Promise<void> {
  const state = await remote.admin.send<PauseStateView>('POST', '/pause', { hard });
  const turns = state.pause?.hard ? 'are cancelled, with their work kept' : 'go on';
  remote.print(
    state,
    `Paused. Running turns ${turns}. Nothing new starts or is sent until \`superagent resume\`.`,
  );
}

export async function resume(remote: Remote): Promise<void> {
  remote.print(await remote.admin.send<PauseStateView>('POST', '/resume'), 'Resumed.');
}
