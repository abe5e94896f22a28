import type { Lifetime } from './lifetime.js';
import { configureService, type ServiceName } from './services.js';

export async function serve(name: ServiceName, lifetime: Lifetime): Promise<void> {
  const start = await configureService(name, process.env);
  lifetime.onEnd((await start()).stop);
  await lifetime.untilInterrupted();
}
