import { SetupError } from '#contracts';
import { demoScript, throughOpencode } from '#simulators';
import type { Lifetime } from '../lifetime.js';
import { Narrator } from '../narrator.js';
import type { StoryName } from '../story-names.js';
import { opencodeSettings } from './opencode.js';
import { fillWithSample } from './sample/sample.js';
import { sampleScript } from './sample/script.js';
import { tell } from './stories.js';
import { CHATS, FORGES, startTestBed } from './test-bed.js';

export interface DemoOptions {
  serve?: boolean;
  sample?: boolean;
  json?: boolean;
  replicas: number;
  liveModel?: boolean;
  forge?: keyof typeof FORGES;
  source?: keyof typeof FORGES | keyof typeof CHATS;
  agent?: 'built-in' | 'acp';
  story?: StoryName;
}

function isChat(name: string | undefined): name is keyof typeof CHATS {
  return Object.hasOwn(CHATS, name ?? '');
}

export async function demo(
  {
    sample = false,
    serve = sample,
    json = false,
    replicas,
    liveModel = false,
    source,
    forge = source && !isChat(source) ? source : 'github',
    agent,
    story = 'fix',
  }: DemoOptions,
  lifetime: Lifetime,
): Promise<void> {
  if (source && !isChat(source) && source !== forge)
    throw new SetupError(
      `Work cannot be asked for on ${source} when the repository is on ${forge}.`,
    );
  if (isChat(source) && story !== 'fix')
    throw new SetupError(`The ${story} story is told on the forge. Leave out --source.`);
  if (sample && forge !== 'github')
    throw new SetupError('The sample is played on the simulated GitHub. Leave out --forge.');
  // The story's status is a failure until it has got to the merge, so that Ctrl-C is not a success.
  if (!serve) process.exitCode = 1;
  const narrator = new Narrator(json ? process.stderr : process.stdout);
  const chatName = isChat(source) ? source : serve ? 'feishu' : null;
  if (!(serve && json))
    narrator.say(
      'Demo',
      `Starting Postgres, Redis and the four services, with ${FORGES[forge].description}${chatName ? `, ${CHATS[chatName].description}` : ''} and a ${liveModel ? 'live' : 'scripted'} model`,
    );
  const script = throughOpencode(sample ? sampleScript : demoScript);
  const repository = agent === 'acp' ? opencodeSettings() : null;
  const bed = await startTestBed(
    { forgeName: forge, replicas, liveModel, script, chatName, repository },
    lifetime,
  );
  const { admin } = bed.addresses;
  if (sample)
    await fillWithSample({ admin, github: bed.forge.addresses }, narrator, lifetime.signal);
  if (!(serve && json)) narrator.say('Panel', `${admin.url}/sign-in?token=${admin.token}`);

  if (serve) {
    if (json) console.log(JSON.stringify(bed.addresses));
    else {
      narrator.say(bed.forge.title, bed.forge.howToEnter);
      narrator.say(
        'Demo',
        `Open an issue there that mentions @${bed.forge.addresses.agent}. Ctrl-C stops everything.`,
      );
    }
    return lifetime.untilInterrupted();
  }

  const timeLimit = AbortSignal.timeout(liveModel ? 1_800_000 : 120_000);
  const signal = AbortSignal.any([lifetime.signal, timeLimit]);
  const result = await tell(story, bed, narrator, signal).catch((error: unknown) => {
    throw timeLimit.aborted ? new SetupError('The demo ran out of time before the merge.') : error;
  });
  if (json) console.log(JSON.stringify(result));
  else narrator.say('Demo', 'To look around the panel, run: npm run demo -- --serve --sample');
  process.exitCode = 0;
}
