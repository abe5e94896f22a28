import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { ESLint } from 'eslint';
import { expect, it } from 'vitest';

// Nx's rule passes silently when it is misconfigured, so this shows that it can fail.
it('refuses imports that cross a boundary the wrong way', async () => {
  await execa('nx', ['show', 'projects'], { preferLocal: true });
  const eslint = new ESLint();
  const crossings = [
    ['libs/domain/src/index.ts', '#store'],
    ['libs/domain/src/index.ts', 'node:fs'],
    ['libs/domain/src/index.ts', '@nestjs/common'],
    ['apps/ingest/src/index.ts', '#engine'],
    ['apps/ingest/src/index.ts', '../../../libs/store/src/database.js'],
    ['apps/outbox/src/index.ts', '#simulators'],
    ['apps/outbox/src/index.ts', '@octokit/rest'],
    ['apps/engine/src/index.ts', '@earendil-works/pi-ai'],
    ['apps/cli/src/up.ts', '#simulators'],
  ];
  for (const [filePath, imported] of crossings) {
    const [{ messages }] = await eslint.lintText(
      `import '${imported}';\n${readFileSync(filePath, 'utf8')}`,
      { filePath },
    );
    const refused = messages.some(
      ({ line, ruleId }) =>
        line === 1 && /enforce-module-boundaries|no-restricted-imports/.test(ruleId),
    );
    expect({ filePath, imported, refused }).toMatchObject({ refused: true });
  }
}, 120_000);
