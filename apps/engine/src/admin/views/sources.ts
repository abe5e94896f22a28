import type { Settings, sourceView } from '#contracts';
import type { PlatformsConfig } from '#sources';
import { sourceHealth, type Db } from '#store';
import type { View } from '../described.js';

export async function sourceViews(
  db: Db,
  { sources: { github, feishu, local } }: Settings,
  config: PlatformsConfig,
): Promise<View<typeof sourceView>[]> {
  const names = (listed: { name: string }[]): string[] => listed.map(({ name }) => name);
  const configured = [
    { name: 'github', scopes: names(github.repositories), paused: github.paused },
    {
      name: 'feishu',
      scopes: feishu.chats.map(({ id, name }) => name ?? id),
      paused: feishu.paused,
    },
    { name: 'local', scopes: names(local.repositories), paused: false },
  ];
  // A platform's credentials go by its Source's name.
  const credentials = new Map<string, unknown>(Object.entries(config));
  const health = await sourceHealth(db);
  return configured.map((source) => {
    const { scopes: reads = [], quotas = [] } =
      health.find((one) => one.source === source.name) ?? {};
    const connected = source.name === 'local' || Boolean(credentials.get(source.name));
    const failing = connected && !source.paused && reads.find(({ state }) => state === 'error');
    return {
      ...source,
      connected,
      error: failing ? `${failing.scope}: ${String(failing.lastError)}` : null,
      reads,
      quotas,
    };
  });
}
