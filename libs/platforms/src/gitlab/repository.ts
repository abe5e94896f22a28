import { z } from 'zod';
import { SetupError } from '#contracts';
import type { Sender } from '#domain';
import type { Repository } from '../contract/forge.js';
import { when } from '../contract/statuses.js';
import { Refused } from '../forges/calls.js';
import { textOfFile } from '../forges/reviews.js';
import type { GitLabApi, Repo } from './api/api.js';
import { userIdOf, type Project } from './shapes.js';

const DEVELOPER = 30;

const member = z.object({
  access_level: z.int(),
  state: z.string(),
  membership_state: z.string().default('active'),
});

export async function readRepository(
  api: GitLabApi,
  name: string,
): Promise<Repository & { project: Project }> {
  const project = await api.project(name).catch(when([403, 404], null));
  if (!project)
    throw new SetupError(
      `GITLAB_TOKEN cannot see ${name}. Check the path, and give the token's account the Developer role in the project or its group.`,
    );
  const { username, email, commit_email: commitEmail } = await api.profile();
  const credentials = Buffer.from(`oauth2:${api.config.token}`).toString('base64');
  const obstacle = project.archived
    ? 'it is archived.'
    : !(await canWrite(await api.repo(name), await api.account())) &&
      'give its account the Developer role in the project or its group.';
  return {
    project,
    defaultBranch: project.default_branch,
    // It is not the reply's own address, since the token goes only to the host that the operator named.
    remote: {
      url: `${api.config.url}/${project.path_with_namespace}.git`,
      authorization: `Basic ${credentials}`,
    },
    committer: { name: username, email: commitEmail ?? email },
    cannotPush: obstacle ? `GITLAB_TOKEN cannot push to ${name}: ${obstacle}` : null,
    isPublic: project.visibility === 'public' && project.repository_access_level !== 'private',
  };
}

/** A role counts whether it is in the project, in a group above it, or in a group that it is shared with. */
export async function canWrite({ rest, id }: Repo, sender: Sender): Promise<boolean> {
  const userId = userIdOf(sender);
  if (!userId) return false;
  try {
    const found = member.parse(
      await rest.ProjectMembers.show(id, userId, { includeInherited: true }),
    );
    const isActive = found.state === 'active' && found.membership_state === 'active';
    return isActive && found.access_level >= DEVELOPER;
  } catch (error) {
    // A project that the agent can no longer see is a 404 too, and says nothing of the sender.
    if (error instanceof Refused && error.status === 404 && !/project/i.test(error.reason))
      return false;
    throw error;
  }
}

/** Returns null if the commit has no such file. */
export async function readFile(
  { rest, id }: Repo,
  commit: string,
  path: string,
): Promise<string | null> {
  return textOfFile(await rest.RepositoryFiles.show(id, path, commit).catch(when([404], null)));
}
