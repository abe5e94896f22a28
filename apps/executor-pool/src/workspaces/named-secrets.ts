import { repositorySettings, type Settings } from '#contracts';
import { PLATFORM_VARIABLES } from '#platforms';

/**
 * A private registry can use these too, so they are refused only while a model is called with them.
 */
const CLOUD_CREDENTIALS = {
  'amazon-bedrock': /^AWS_(?!(DEFAULT_)?REGION$)/,
  'google-vertex': /^GOOGLE_APPLICATION_CREDENTIALS$/,
};

interface SecretsQuery {
  repository: string;
  settings: Settings;
  env: NodeJS.ProcessEnv;
}

/** Returns the variables that only set-up on the base branch receives. */
export function setUpSecrets(query: SecretsQuery): Record<string, string> {
  const { setup, setupSecrets } = repositorySettings(query.settings, query.repository);
  const names = setup === false ? [] : setupSecrets;
  return Object.fromEntries(
    names.flatMap((name) =>
      spellingsOf(name).map((one) => [one, secretNamed(name, 'setupSecrets', query)]),
    ),
  );
}

/**
 * Commands have each proxy variable in both letter cases. Both are set, or they might use the one
 * without the password.
 */
function spellingsOf(name: string): string[] {
  return /^(https?|all)_proxy$/i.test(name) ? [name.toUpperCase(), name.toLowerCase()] : [name];
}

/** Reads a secret that a setting names. It refuses one of Superagent's own. */
export function secretNamed(
  name: string,
  setting: string,
  { env, settings }: Omit<SecretsQuery, 'repository'>,
): string {
  const models = [settings.evaluation, settings.execution].map(
    ({ model }) => model.name ?? env.SUPERAGENT_MODEL ?? '',
  );
  const uses = ([provider, names]: [string, RegExp]): boolean =>
    names.test(name) && models.some((model) => model.startsWith(`${provider}/`));
  if (Object.entries(CLOUD_CREDENTIALS).some(uses))
    throw new Error(
      `${setting} names ${name}, which is the model's credential. Use another credential, under another name.`,
    );
  // Stored settings may be older than the platform whose variable this is.
  if (PLATFORM_VARIABLES.some((own) => own.secret && own.name === name))
    throw new Error(
      `${setting} names ${name}, which is Superagent's own credential. Use another credential, under another name.`,
    );
  const value = env[name];
  if (!value)
    throw new Error(`${setting} names ${name}, which is not in the executor's environment.`);
  return value;
}
