import { call, demoScript } from '#simulators';
import { medianOfThree } from './figures.ts';
import { REQUEST, WAITING, withRig } from './rig.ts';

const STEPS = 50;
const STEPS_A_TURN = 10;

function sharedStart(one, other) {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length += 1;
  return length;
}

/** A Ticket of five turns, so that each launch has to repeat the start of the one before. */
export function modelUse() {
  return withRig({}, (rig) =>
    medianOfThree(async () => {
      const requests = [];
      let routerCallsPerAccept = 0;
      rig.script = (chat) => {
        if (chat.asker === 'router' && requests.length === 0) routerCallsPerAccept += 1;
        if (chat.asker !== 'executor') return demoScript(chat);
        requests.push(Buffer.from(JSON.stringify(chat.request)));
        return requests.length % STEPS_A_TURN === 0
          ? WAITING
          : call('bash', { command: 'cat src/*.js' });
      };
      const issue = await rig.maintainer.opens(REQUEST);
      for (await rig.settled(); requests.length < STEPS; await rig.settled())
        await rig.maintainer.comments(issue, 'Go on.');

      const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
      const repeated = requests.slice(1).map((one, index) => sharedStart(one, requests[index]));
      const promptPrefixReuse = sum(repeated) / sum(requests.map(({ length }) => length));
      return { routerCallsPerAccept, promptPrefixReuse };
    }),
  );
}
