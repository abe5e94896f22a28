import { connectModel } from '#agent';
import { SetupError } from '#contracts';
import { readModelEnvironment } from '#service';
import { checkEnvironment } from '../ask/private-services.js';
import type { ReplaySettings } from './settings.js';

/**
 * Fails on a model that cannot be called, before any time is spent on tests. Returns those with no
 * prices, whose spending a budget cannot see. The Router's model may be one.
 */
export async function checkModels(
  models: string[],
  settings: ReplaySettings,
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  if (models.length === 0) return [];
  if (models.includes('')) throw new SetupError("Give --model a model's name.");
  await checkEnvironment(env);
  const access = readModelEnvironment(env);
  const called = models.flatMap((name) => [settings.model(name), settings.routerModel(name)]);
  const unpriced = called.filter((model) => !connectModel(model, access).priced);
  return [...new Set(unpriced.map(({ name }) => String(name)))];
}
