// This is `npm run bench -- [--json] [part…]`. docs/performance.md has the method. A missed target
// is printed as missed.
import { parseArgs } from 'node:util';
import { fence } from './fence.ts';
import { growth } from './growth.ts';
import { idle, sessions } from './memory.ts';
import { modelUse, waiting } from './model-use.ts';
import { resting } from './resting.ts';
import { scaleOut } from './scale-out.ts';
import { secondTicket, smallLaunch } from './second-ticket.ts';
import { intake, latency } from './speed.ts';
import { trial } from './trial.ts';

const PARTS = {
  intake,
  latency,
  scaleOut,
  sessions,
  growth,
  resting,
  idle,
  modelUse,
  waiting,
  fence,
  secondTicket,
  smallLaunch,
  trial,
};

const TARGETS = {
  restingRequestsPerHour: ['≤', 2000],
  lostWebhookMinutes: ['≤', 15],
  polledMentionSeconds: ['≤', 30],
  intakeVsFloor: ['≥', 0.9],
  ackP50VsFloor: ['≤', 12],
  ackP99VsFloor: ['≤', 25],
  followUpP50VsFloor: ['≤', 12],
  handoverP50VsFloor: ['≤', 4],
  scaleOut4: ['≥', 3.6],
  mbPerSession: ['≤', 2],
  growth10x: ['≤', 1.5],
  idleMb: ['≤', 250],
  routerCallsPerAccept: ['≤', 1],
  promptPrefixReuse: ['≥', 0.95],
  waitingCalls: ['≤', 0],
  fencedVsOpen: ['≤', 1.1],
  secondTicketVsWorktree: ['≤', 1.5],
  secondTicketDiskVsWorktree: ['≤', 1.5],
};

function verdict(name, figure) {
  if (!(name in TARGETS)) return '';
  const [sign, target] = TARGETS[name];
  const met = sign === '≥' ? figure >= target : figure <= target;
  return `${met ? 'meets' : 'MISSES'} ${sign} ${target}`;
}

const { values, positionals } = parseArgs({
  options: { json: { type: 'boolean' } },
  allowPositionals: true,
});
const unknown = positionals.find((part) => !Object.hasOwn(PARTS, part));
if (unknown) {
  console.error(`There is no part called ${unknown}. There are ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}

const figures = {};
for (const part of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  console.error(`Measuring ${part}…`);
  for (const [name, figure] of Object.entries(await PARTS[part]())) {
    figures[name] = Number(figure.toPrecision(3));
    console.log(
      `${name.padEnd(28)}${String(figures[name]).padStart(8)}  ${verdict(name, figure)}`.trimEnd(),
    );
  }
}
if (values.json) console.log(JSON.stringify(figures));
process.exit();
