import { readEnvironment, required, type Variable } from '#contracts';
import { VARIABLES } from './catalogue.js';
import { CLOUD_VARIABLES } from './cloud-credentials.js';

/** Any provider can have a key and an address of its own, named as Anthropic's are. */
export function providerVariables(env: NodeJS.ProcessEnv): Variable<string | undefined>[] {
  const { anthropicKey, anthropicUrl, ...others } = VARIABLES;
  const taken = Object.values(others).map(({ name }) => name);
  const own = Object.keys(env)
    .flatMap((name) => /^SUPERAGENT_\w+_(KEY(?=(_FILE)?$)|URL$)/.exec(name)?.[0] ?? [])
    .filter((name) => !taken.includes(name))
    .map((name) =>
      name.endsWith('_KEY')
        ? { ...anthropicKey, name, fix: "that provider's API key" }
        : { ...anthropicUrl, name, fix: "the address of that provider's API" },
    );
  return [...own, ...CLOUD_VARIABLES];
}

export type ModelVariables = Record<'model', Variable<string>> &
  Record<'modelUrl' | 'modelKey', Variable<string | undefined>>;

/** The shared key is required unless a provider has its own, or the default model can do without. */
export function modelVariables(env: NodeJS.ProcessEnv): ModelVariables {
  const { model, modelUrl, modelKey } = VARIABLES;
  const hasOwnKey = providerVariables(env).some(
    ({ name }) => /^SUPERAGENT_.*_KEY$/.test(name) && (env[name]?.trim() || env[`${name}_FILE`]),
  );
  const mayDoWithout = /^(amazon-bedrock|google-vertex)\//.test(env[model.name]?.trim() ?? '');
  return { model, modelUrl, modelKey: hasOwnKey || mayDoWithout ? modelKey : required(modelKey) };
}

/** Returns the providers' own variables that are set, by name. */
export function readProviderVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const variables = Object.fromEntries(providerVariables(env).map((one) => [one.name, one]));
  return Object.fromEntries(
    Object.entries(readEnvironment(env, variables)).filter(
      (entry): entry is [string, string] => entry[1] !== undefined,
    ),
  );
}
