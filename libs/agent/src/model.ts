import type {
  Api,
  AssistantMessageEventStream,
  Model as PiModel,
  SimpleStreamOptions,
  TranscriptContext,
} from '@earendil-works/pi-ai';
import { anthropicMessagesApi } from '@earendil-works/pi-ai/api/anthropic-messages.lazy';
import { openAICompletionsApi } from '@earendil-works/pi-ai/api/openai-completions.lazy';
import { anthropicProvider } from '@earendil-works/pi-ai/providers/anthropic';
import { deepseekProvider } from '@earendil-works/pi-ai/providers/deepseek';
import { SetupError, type ModelSettings } from '#contracts';

const LONGEST_REPLY_TOKENS = 32_000;
const DEEPSEEK_MODELS = deepseekProvider().getModels();
const ANTHROPIC_MODELS = anthropicProvider().getModels();
const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** The deployment's providers, and the model to use where no setting names one. */
export interface ModelAccess {
  model: string;
  modelUrl: string | undefined;
  modelKey: string;
  anthropicUrl: string | undefined;
  anthropicKey: string | undefined;
}

export interface Model {
  name: string;
  contextTokens: number;
  seesImages: boolean;
  /** For this library alone. */
  wire: {
    model: PiModel<Api>;
    key: string;
    stream: (
      context: TranscriptContext,
      options?: SimpleStreamOptions,
    ) => AssistantMessageEventStream;
  };
}

/** DeepSeek's and Anthropic's models are known, with their limits and prices. Any other needs its address. */
export function connectModel(settings: ModelSettings, access: ModelAccess): Model {
  const name = settings.name ?? access.model;
  const isAnthropic = (settings.api ?? apiOf(name)) === 'anthropic';
  const { url, key } = providerOf(name, isAnthropic, access);
  const described = isAnthropic ? anthropicModel(name, url) : compatibleModel(name, url);

  const { prices } = settings;
  const contextTokens = settings.contextTokens ?? described.contextWindow;
  const seesImages = settings.seesImages ?? described.input.includes('image');
  const model: PiModel<Api> = {
    ...described,
    input: seesImages ? ['text', 'image'] : ['text'],
    cost: prices
      ? {
          input: prices.input,
          output: prices.output,
          cacheRead: prices.cachedInput,
          cacheWrite: prices.input,
        }
      : described.cost,
    maxTokens: Math.min(described.maxTokens, LONGEST_REPLY_TOKENS, Math.floor(contextTokens / 4)),
  };
  const api = isAnthropic ? anthropicMessagesApi() : openAICompletionsApi();
  const ours = {
    apiKey: key,
    identity: { attribution: null },
    maxRetries: 0,
    timeoutMs: 300_000,
    onPayload: messagesLast,
  };
  return {
    name,
    contextTokens,
    seesImages,
    wire: {
      model,
      key,
      stream: (context, options) => api.streamSimple(model, context, { ...options, ...ours }),
    },
  };
}

/** So that a request's bytes begin as the last one's did, for a gateway that caches or routes by them. */
function messagesLast(payload: unknown): object {
  const { messages, ...rest } = payload as { messages: unknown };
  return { ...rest, messages };
}

function apiOf(name: string): 'anthropic' | 'openai' {
  return name.startsWith('claude-') ? 'anthropic' : 'openai';
}

/** A key goes only to the address that it was given with, or else to the provider of the default model. */
function providerOf(
  name: string,
  isAnthropic: boolean,
  access: ModelAccess,
): { url: string | undefined; key: string } {
  const { model, modelUrl, modelKey, anthropicUrl, anthropicKey } = access;
  if (isAnthropic && anthropicKey) return { url: anthropicUrl, key: anthropicKey };
  const keyIsAnthropics = apiOf(model) === 'anthropic' && !anthropicKey;
  if (modelUrl) return { url: modelUrl, key: modelKey };
  if (isAnthropic === keyIsAnthropics)
    return { url: isAnthropic ? anthropicUrl : undefined, key: modelKey };
  throw new SetupError(
    `${name} and ${model} have different providers. Put Anthropic's key in SUPERAGENT_ANTHROPIC_KEY, and the other's in SUPERAGENT_MODEL_KEY.`,
  );
}

function anthropicModel(id: string, url: string | undefined): PiModel<Api> {
  const known = ANTHROPIC_MODELS.find((model) => model.id === id);
  const described = known ?? {
    ...unknownModel(id),
    api: 'anthropic-messages',
    provider: 'anthropic',
    input: ['text' as const, 'image' as const],
  };
  // The client adds /v1 itself, and a gateway's address is usually written with it.
  return { ...described, baseUrl: url?.replace(/\/v1$/, '') ?? 'https://api.anthropic.com' };
}

function compatibleModel(id: string, url: string | undefined): PiModel<'openai-completions'> {
  const known = DEEPSEEK_MODELS.find((model) => model.id === id);
  const baseUrl = url ?? known?.baseUrl;
  if (!baseUrl) {
    const names = DEEPSEEK_MODELS.map((model) => model.id).join(', ');
    throw new SetupError(
      `The model ${id} needs SUPERAGENT_MODEL_URL. Set that to its OpenAI-compatible API, or set SUPERAGENT_MODEL to ${names} or a Claude model.`,
    );
  }
  const maxTokensField =
    new URL(baseUrl).hostname === 'api.openai.com' ? 'max_completion_tokens' : 'max_tokens';
  return {
    ...(known ?? {
      ...unknownModel(id),
      api: 'openai-completions',
      provider: 'compatible',
      input: ['text'],
    }),
    baseUrl,
    // A gateway hides who is behind it, and only OpenAI knows the developer role.
    compat: {
      maxTokensField,
      ...known?.compat,
      supportsStore: false,
      supportsDeveloperRole: false,
    },
  };
}

function unknownModel(
  id: string,
): Pick<PiModel<Api>, 'id' | 'name' | 'reasoning' | 'cost' | 'contextWindow' | 'maxTokens'> {
  return { id, name: id, reasoning: false, cost: FREE, contextWindow: 128_000, maxTokens: 16_000 };
}
