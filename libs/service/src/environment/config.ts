import { resolve } from 'node:path';
import { z } from 'zod';
import { optional, readEnvironment, type Values, type Variable } from '#contracts';
import { ALL_VARIABLES, VARIABLES } from './catalogue.js';
import { cloudCredentials } from './cloud-credentials.js';
import {
  modelVariables,
  providerVariables,
  readProviderVariables,
  type ModelVariables,
} from './models.js';

const SERVICE_VARIABLES = {
  databaseUrl: VARIABLES.databaseUrl,
  redisUrl: VARIABLES.redisUrl,
  host: VARIABLES.host,
  logLevel: VARIABLES.logLevel,
  adminToken: optional(VARIABLES.adminToken),
  metricsToken: VARIABLES.metricsToken,
};

export interface ServiceConfig {
  databaseUrl: string;
  redisUrl: string;
  host: string;
  port: number;
  logLevel: string;
  /** Guards the metrics, and the engine's API. */
  adminToken: string | undefined;
  /** Gives access to the metrics, and nothing else. */
  metricsToken: string | undefined;
  /** Lists every secret in the environment, whether this service needs it or not. */
  secrets: string[];
  secretFiles: string[];
}

export function readServiceEnvironment<Own extends Record<string, Variable<unknown>>>(
  env: NodeJS.ProcessEnv,
  own: Own,
): Omit<ServiceConfig, 'port' | keyof Own> & Values<Own> {
  const values = readEnvironment(env, { ...SERVICE_VARIABLES, ...own });
  return { ...values, ...readSecrets(env) } as Omit<ServiceConfig, 'port' | keyof Own> &
    Values<Own>;
}

function readSecrets(env: NodeJS.ProcessEnv): Pick<ServiceConfig, 'secrets' | 'secretFiles'> {
  const secret = [...ALL_VARIABLES, ...providerVariables(env)].filter(
    (variable) => variable.secret,
  );
  const found = readEnvironment(
    env,
    Object.fromEntries(
      secret.map((variable) => [variable.name, { ...variable, schema: z.string().optional() }]),
    ),
  );
  // In a store's URL, only the password is secret.
  const secrets = Object.entries(found).flatMap(
    ([name, value]) => (name.endsWith('_URL') ? URL.parse(value ?? '')?.password : value) || [],
  );
  const secretFiles = secret
    .flatMap(({ name }) => env[`${name}_FILE`] || [])
    .map((file) => resolve(file));
  const cloud = cloudCredentials(env);
  return {
    secrets: [...secrets, ...cloud.secrets],
    secretFiles: [...new Set([...secretFiles, ...cloud.files])],
  };
}

/** Reads everything needed to reach the models, for a command that runs no service. */
export function readModelEnvironment(
  env: NodeJS.ProcessEnv,
): Values<ModelVariables> &
  Pick<ServiceConfig, 'secrets'> & { providerVariables: Record<string, string> } {
  return {
    ...readEnvironment(env, modelVariables(env)),
    providerVariables: readProviderVariables(env),
    secrets: readSecrets(env).secrets,
  };
}
