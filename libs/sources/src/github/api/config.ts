export interface GitHubApp {
  appId: string;
  privateKey: string;
}

export type GitHubConfig = {
  url: string;
  /** A second account's, for auto-merge. */
  mergeToken?: string;
} & ({ token: string } | GitHubApp);

/** Where pages, attachments and git are: github.com for api.github.com, else the API's own host. */
export function webOrigin({ url }: Pick<GitHubConfig, 'url'>): string {
  const { origin, pathname } = new URL(url);
  return pathname === '/' ? origin.replace('//api.', '//') : origin;
}

export function splitName(repository: string): { owner: string; repo: string } {
  const [owner = '', repo = ''] = repository.split('/');
  return { owner, repo };
}
