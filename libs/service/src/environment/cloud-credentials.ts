import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Variable } from '#contracts';

// Bedrock, Vertex, Azure and Cloudflare need more than a key, under the names that their own tools use.

const SECRETS = {
  AWS_SECRET_ACCESS_KEY: 'The secret of the access key for Bedrock.',
  AWS_SESSION_TOKEN: 'Goes with a temporary access key.',
  AWS_BEARER_TOKEN_BEDROCK: 'A Bedrock API key.',
  AWS_CONTAINER_AUTHORIZATION_TOKEN: "Opens the address that serves a container's role.",
};

/** Each names a file that holds a credential. */
const FILES = {
  AWS_SHARED_CREDENTIALS_FILE: "The file of AWS profiles' credentials.",
  AWS_CONFIG_FILE: "The file of AWS profiles' settings.",
  AWS_WEB_IDENTITY_TOKEN_FILE: "The file with the token for a pod's role, which EKS sets.",
  GOOGLE_APPLICATION_CREDENTIALS: "The file of a service account's key, for Vertex.",
};

const PLAIN = {
  AWS_ACCESS_KEY_ID: 'An access key for Bedrock.',
  AWS_PROFILE: "An AWS profile. Set it to `default` for an EC2 instance's role.",
  AWS_REGION: "Bedrock's region.",
  AWS_DEFAULT_REGION: "Bedrock's region, if `AWS_REGION` is not set.",
  AWS_CONTAINER_CREDENTIALS_RELATIVE_URI: "The path that serves a task's role, which ECS sets.",
  AWS_CONTAINER_CREDENTIALS_FULL_URI: "The address that serves a container's role.",
  GOOGLE_CLOUD_PROJECT: "Vertex's project.",
  GOOGLE_CLOUD_LOCATION: "Vertex's region.",
  AZURE_OPENAI_API_VERSION: "The version of Azure's API.",
  AZURE_OPENAI_DEPLOYMENT_NAME_MAP:
    'Names the deployments that are not named after their models, as in `gpt-5.5=our-deployment`.',
  CLOUDFLARE_ACCOUNT_ID: 'The account for Workers AI or the AI Gateway.',
  CLOUDFLARE_GATEWAY_ID: 'The AI Gateway.',
};

/**
 * The clouds' tools keep a sign-in in these files under the home folder. Each is used only if
 * `when` is set.
 */
const SIGN_INS = [
  { when: 'AWS_PROFILE', folder: '.aws', file: 'credentials' },
  {
    when: 'GOOGLE_CLOUD_PROJECT',
    folder: '.config/gcloud',
    file: 'application_default_credentials.json',
  },
];

/** Matches the secret fields of Google's JSON and of AWS's INI files. */
const SECRET_FIELD =
  /(?:private_key|refresh_token|client_secret|aws_secret_access_key|aws_session_token)"?\s*[:=]\s*(?:"([^"]+)"|(\S+))/gi;

export const CLOUD_VARIABLES: Variable<string | undefined>[] = Object.entries({
  ...PLAIN,
  ...SECRETS,
  ...FILES,
}).map(([name, meaning]) => ({
  name,
  meaning,
  schema: z.string().optional(),
  fix: "the value that the cloud's own tools take",
  ...(name in SECRETS && { secret: true }),
}));

/** Returns the paths to hide from the sandbox, and the secrets in them to redact. */
export function cloudCredentials(env: NodeJS.ProcessEnv): { files: string[]; secrets: string[] } {
  const named = Object.keys(FILES)
    .flatMap((name) => env[name] || [])
    .map((file) => resolve(file));
  const signIns = SIGN_INS.filter(({ when }) => env[when]).map(({ folder, file }) => {
    const path = join(env.HOME ?? homedir(), folder);
    return { path, file: join(path, file) };
  });
  return {
    files: [...named, ...signIns.map(({ path }) => path)],
    secrets: [...named, ...signIns.map(({ file }) => file)].flatMap(secretsIn),
  };
}

function secretsIn(file: string): string[] {
  const text = readIfAble(file);
  if (/^[\w.-]+$/.test(text)) return [text];
  // A private key is written on one line with \n, and printed on many.
  return [...text.matchAll(SECRET_FIELD)]
    .flatMap(([, quoted, bare = '']) => (quoted ?? bare).split('\\n'))
    .filter((line) => line !== '' && !line.startsWith('-----'));
}

/** An unreadable file is ignored. The cloud's client reports it if a model ever needs it. */
function readIfAble(file: string): string {
  try {
    return readFileSync(file, 'utf8').trim();
  } catch {
    return '';
  }
}
