import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { call, demoScript, ModelSimulator } from '#simulators';
import { superagent } from '../world/processes.js';

const CASES = parse(readFileSync('prompts/router-cases.yaml', 'utf8'));

it('scores a model on the labelled cases as the host would take its decisions, and gives no score to one that fails', async () => {
  const eager = (chat) => {
    if (!chat.news.startsWith('<host>\nAssessment'))
      return call('route', { action: 'ignore', reason: 'No.' });
    const [{ input }] = demoScript({ asker: 'router', inputs: [`${chat.news} please fix`] }).calls;
    return call('assess', { ...input, designDecisionOpen: true });
  };
  const model = await ModelSimulator.start(eager);
  onTestFinished(() => model.close());
  const run = (key) =>
    superagent(['score', '--json'], { SUPERAGENT_MODEL_URL: model.url, SUPERAGENT_MODEL_KEY: key })
      .exited;
  const [scored, refused] = await Promise.all([run(model.key), run('planted-wrong-key')]);

  const right = CASES.filter((one) => one.right.includes('ignore')).length;
  const summary = JSON.parse(scored.stdout);
  expect(summary).toMatchObject({
    right,
    of: 60,
    calls: 60,
    groups: { English: { of: 30 }, Chinese: { of: 30 }, overheard: { right: 10, of: 14 } },
  });
  expect(summary.wrong).toHaveLength(60 - right);
  expect(refused).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining('there is no score'),
  });
});
