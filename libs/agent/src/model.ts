import {
  isContextOverflow,
  isRetryableAssistantError,
  type AssistantMessage,
  type Model as PiModel,
  type SimpleStreamOptions,
} from '@earendil-works/pi-ai';
import { deepseekProvider } from '@earendil-works/pi-ai/providers/deepseek';
import { SetupError, type ModelSettings } from '#contracts';

const LONGEST_REPLY_TOKENS = 32_000;
const KNOWN_MODELS = deepseekProvider().getModels();

/** The deployment's provider, and the model to use where no setting names one. */
export interface ModelAccess {
  model: string;
  modelUrl: string | undefined;
  modelKey: string;
}

export interface Model {
  name: string;
  contextTokens: number;
  seesImages: boolean;
  /** For this library alone. */
  wire: { model: PiModel<'openai-completions'>; options: SimpleStreamOptions };
}

export class ModelError extends Error {
  readonly kind: 'transient' | 'overflow' | 'refused';

  constructor(reply: AssistantMessage, { wire }: Model) {
    const { apiKey = '' } = wire.options;
    // Some providers quote the key that they refuse.
    super((reply.errorMessage ?? 'The model gave no reply.').replaceAll(apiKey, '[key]'));
    this.kind = isContextOverflow(reply)
      ? 'overflow'
      : isRetryableAssistantError(reply)
        ? 'transient'
        : 'refused';
  }
}

/** DeepSeek's models are known, with their limits and prices. Any other needs its address. */
export function connectModel(settings: ModelSettings, access: ModelAccess): Model {
  const name = settings.name ?? access.model;
  const known = KNOWN_MODELS.find(({ id }) => id === name);
  const baseUrl = access.modelUrl ?? known?.baseUrl;
  if (!baseUrl) {
    const names = KNOWN_MODELS.map(({ id }) => id).join(' or ');
    throw new SetupError(
      `The model ${name} needs SUPERAGENT_MODEL_URL. Set that to its OpenAI-compatible API, or set SUPERAGENT_MODEL to ${names}.`,
    );
  }

  const described = known ?? compatibleModel(name, baseUrl);
  const contextTokens = settings.contextTokens ?? described.contextWindow;
  const seesImages = settings.seesImages ?? described.input.includes('image');
  const model: PiModel<'openai-completions'> = {
    ...described,
    baseUrl,
    input: seesImages ? ['text', 'image'] : ['text'],
    maxTokens: Math.min(described.maxTokens, LONGEST_REPLY_TOKENS, Math.floor(contextTokens / 4)),
    // A gateway hides who is behind it, and only OpenAI knows the developer role.
    compat: { ...described.compat, supportsStore: false, supportsDeveloperRole: false },
  };
  const options = {
    apiKey: access.modelKey,
    identity: { attribution: null },
    maxRetries: 0,
    timeoutMs: 300_000,
  };
  return { name, contextTokens, seesImages, wire: { model, options } };
}

function compatibleModel(id: string, baseUrl: string): PiModel<'openai-completions'> {
  const isOpenAi = new URL(baseUrl).hostname === 'api.openai.com';
  return {
    id,
    name: id,
    api: 'openai-completions',
    provider: 'compatible',
    baseUrl,
    reasoning: false,
    input: ['text'],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: 128_000,
    maxTokens: 16_000,
    compat: { maxTokensField: isOpenAi ? 'max_completion_tokens' : 'max_tokens' },
  };
}
