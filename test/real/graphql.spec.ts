import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { scratch } from '../shipping/servers.js';

const SCHEMA = '@octokit/graphql-schema';
const FINGERPRINTS = 'libs/platforms/src/github/polling/fingerprints.ts';

/** Returns the queries and mutations that a file spells out, with its numeric constants filled in. */
function writtenIn(source) {
  const valueOf = (_whole, name) => new RegExp(`const ${name} = (\\d+)`).exec(source)[1];
  return [...source.matchAll(/`((?:query|mutation)\b[^`]*)`/g)].map(([, document]) =>
    document.replace(/\$\{(\w+)\}/g, valueOf),
  );
}

/** This query is put together for the repositories at hand, so each of its forms is made here. */
async function fingerprintQueries() {
  const { queryFor } = await import(resolve(FINGERPRINTS));
  const repo = { where: { owner: 'acme', repo: 'shop' } };
  const subjects = [[], [1, 2]].flatMap((pulls) =>
    [false, true].map((observesBranch) => ({ repo, pulls, observesBranch })),
  );
  return [queryFor(subjects), ...subjects.map((one) => queryFor([one]))];
}

it("sends only GraphQL that GitHub's published schema accepts", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'package.json'), '{}');
  await execa('npm', ['install', '--no-audit', `${SCHEMA}@16.0.0`], { cwd });
  const { validate } = await import(join(cwd, 'node_modules', SCHEMA, 'index.js'));
  const errorsIn = (document) => validate(document).map(({ message }) => message);
  expect(errorsIn('query { viewer { nope } }')).toHaveLength(1);

  const senders = globSync('{apps,libs}/*/src/**/*.ts').filter((file) =>
    readFileSync(file, 'utf8').includes('.graphql('),
  );
  expect(senders).toContain(FINGERPRINTS);
  for (const file of senders) {
    const documents =
      file === FINGERPRINTS ? await fingerprintQueries() : writtenIn(readFileSync(file, 'utf8'));
    expect(documents, file).not.toEqual([]);
    for (const document of documents) expect(errorsIn(document), document).toEqual([]);
  }
});
