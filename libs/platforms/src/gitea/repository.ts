import type { z } from 'zod';
import { SetupError } from '#contracts';
import type { Repository } from '../contract/forge.js';
import { when } from '../contract/statuses.js';
import type { GiteaApi } from './api/api.js';
import { fullRepository } from './shapes.js';

export async function readRepository(
  api: GiteaApi,
  name: string,
): Promise<Repository & { details: z.infer<typeof fullRepository> }> {
  const { client, path } = api.repo(name);
  const details = fullRepository
    .nullable()
    .parse(await client.get(path).catch(when([403, 404], null)));
  if (!details)
    throw new SetupError(
      `GITEA_TOKEN cannot see ${name}. Check the name, and give the token's account access to it, and the token the scope write:repository.`,
    );
  const { login, email } = await api.profile();
  const credentials = Buffer.from(`${login}:${api.config.token}`).toString('base64');
  const obstacle = details.archived
    ? 'it is archived.'
    : !details.permissions.push && 'give its account write permission.';
  return {
    details,
    defaultBranch: details.default_branch,
    // It is not the reply's clone_url, since the token goes only to the host that the operator named.
    remote: {
      url: `${client.url}/${details.full_name}.git`,
      authorization: `Basic ${credentials}`,
    },
    committer: { name: login, email },
    cannotPush: obstacle ? `GITEA_TOKEN cannot push to ${name}: ${obstacle}` : null,
    isPublic: !details.private && details.owner.visibility === 'public',
  };
}
