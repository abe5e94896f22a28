import { messageOf, Outage, SetupError, type Log } from '#contracts';
import type { Forge } from '../forge.js';
import type { Source } from '../source.js';
import { createClient, TokenRefused, type GitHubConfig } from './client.js';
import { GitHubForge } from './github-forge.js';
import { GitHubSource } from './github-source.js';

/** A wrong token or address stops start-up. An outage does not: the work waits for GitHub. */
export async function connectGitHub(
  config: GitHubConfig,
  log: Log,
): Promise<{ source: Source; forge: Forge }> {
  const client = createClient(config.url, config.token, 'GITHUB_TOKEN');
  const source = new GitHubSource(client, config);
  try {
    await source.account();
  } catch (error) {
    if (error instanceof TokenRefused) throw new SetupError(error.message);
    if (!(error instanceof Outage)) {
      throw new SetupError(
        `GITHUB_API_URL did not say whose GITHUB_TOKEN is (${messageOf(error).slice(0, 200)}). Use a user's token, and GitHub's API address, which on Enterprise Server ends in /api/v3.`,
      );
    }
    log.warn({ error }, 'GitHub cannot be reached at GITHUB_API_URL yet');
  }
  return { source, forge: new GitHubForge(client, config, source) };
}
