import { complete, connectModel, ModelError, type Model } from '#agent';
import { abridge, messageOf, Secrets, SetupError, type Settings } from '#contracts';
import { readEnvironment, VARIABLES } from '#service';

const PROBE = { instructions: 'This is a health check.', text: 'Say yes.', maxTokens: 16 };
const PATIENCE_MS = 30_000;

/** One short call to the Router's model, and one to the Executor's if that is another. */
export async function checkModels(
  env: NodeJS.ProcessEnv,
  { evaluation, execution }: Settings,
  signal: AbortSignal,
): Promise<string> {
  const { model, modelUrl, modelKey, anthropicUrl, anthropicKey } = VARIABLES;
  const access = readEnvironment(env, { model, modelUrl, modelKey, anthropicUrl, anthropicKey });
  const secrets = new Secrets([access.modelKey, access.anthropicKey ?? '']);
  const models = new Map(
    [evaluation, execution]
      .map((group) => connectModel(group.model, access))
      .map((connected) => [connected.name, connected]),
  );
  for (const connected of models.values()) await probe(connected, secrets, signal);
  return `${[...models.keys()].join(' and ')} answered`;
}

async function probe(model: Model, secrets: Secrets, interrupted: AbortSignal): Promise<void> {
  const signal = AbortSignal.any([interrupted, AbortSignal.timeout(PATIENCE_MS)]);
  await complete({ model, ...PROBE, signal }).catch((error: unknown) => {
    const fix =
      error instanceof ModelError && error.kind === 'account'
        ? "Check the key in SUPERAGENT_MODEL_KEY, and its account's balance."
        : "Check the model's name, SUPERAGENT_MODEL_URL and the network.";
    const cause = abridge(secrets.redact(messageOf(error)), 300);
    throw new SetupError(`${model.name} did not answer (${cause}). ${fix}`);
  });
}
