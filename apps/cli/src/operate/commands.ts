import { Option, type Command } from 'commander';
import { LESSON_STATES, STAGE_LABELS } from '#domain';
import { countUpTo, day, evalId, ticketId } from '../arguments.js';
import type { Lifetime } from '../lifetime.js';
import { logs } from './logs.js';
import { listLessons, type LessonFilters } from './lessons.js';
import { listObserved, settleObserved } from './observed.js';
import { pause, resume } from './pause.js';
import { Remote } from './remote.js';
import { listRequesters } from './requesters.js';
import { listSchedules, runSchedule } from './schedules.js';
import { applySettings, exportSettings } from './settings.js';
import { allow, retry, say, stop } from './steering.js';
import { listTickets, showTicket, type TicketFilters } from './tickets.js';
import { usage } from './usage.js';
import { why } from './why.js';

/** Adds the commands that are clients of the admin API. */
export function addOperatingCommands(program: Command, lifetime: Lifetime): void {
  const command = (usage: string, description: string, parent = program): Command =>
    parent.command(usage).description(description).option('--json', 'print JSON');
  const onTicket = (name: string, description: string): Command =>
    command(name, description).argument('<id>', "the Ticket's number", ticketId);
  const remote = (options: { json?: boolean }): Promise<Remote> =>
    Remote.find(process.env, options, lifetime.signal);
  const reader = (options: { json?: boolean; ask?: boolean }): Promise<Remote> =>
    Remote.findForReading(process.env, options, lifetime);
  const ask = new Option('--ask', 'read the Tickets of `superagent ask`, whatever else is running');

  command('tickets', 'list the Tickets, newest first, or show one')
    .argument('[id]', "a Ticket's number", ticketId)
    .addOption(new Option('--state <state>').choices(['open', 'ended', 'needs-person']))
    .addOption(new Option('--stage <stage>').choices(Object.keys(STAGE_LABELS)))
    .option('--requester <id>', 'an id from `superagent requesters`')
    .option('-q, --search <text>', 'a title, a short name or #12')
    .option('--limit <number>', 'how many to list', countUpTo(200), 50)
    .addOption(ask)
    .action(async (id: number | undefined, options: TicketFilters & { json?: boolean }) =>
      id ? showTicket(await reader(options), id) : listTickets(await reader(options), options),
    );

  command('requesters', "show each person's open Tickets against the limit, busiest first")
    .option('--limit <number>', 'how many to list', countUpTo(200), 50)
    .action(async (options: { limit: number; json?: boolean }) =>
      listRequesters(await remote(options), options),
    );

  command('lessons', 'list what people have taught, and what became of it')
    .addOption(new Option('--state <state>').choices(LESSON_STATES))
    .option('--repo <repository>', 'only those of one repository')
    .option('--limit <number>', 'how many to list', countUpTo(200), 50)
    .action(async (options: LessonFilters & { json?: boolean }) =>
      listLessons(await remote(options), options),
    );

  const schedules = command(
    'schedules',
    'list the schedules, with the next and the last run of each',
  );
  schedules.action(async (options: object) => listSchedules(await remote(options)));
  command('run <name>', 'run a schedule now', schedules).action(
    async (name: string, _options: object, self: Command) =>
      runSchedule(await remote(self.optsWithGlobals()), name),
  );

  onTicket('logs', "print a Ticket's transcript")
    .option('-f, --follow', 'go on until the Ticket ends; JSON is then one entry a line')
    .option('--full', "print all of each command's output, and the model's thinking")
    .addOption(ask)
    .action(async (id: number, options: object) => logs(await reader(options), id, options));

  onTicket('say', "write to a Ticket's Executor, or answer its question")
    .argument('<text...>')
    .action(async (id: number, text: string[], options: object) =>
      say(await remote(options), id, text.join(' ')),
    );

  onTicket('retry', 'try a blocked or failed Ticket again')
    .option('--model <name>', 'on another model')
    .action(async (id: number, options: object) => retry(await remote(options), id, options));

  onTicket('stop', 'end a Ticket, and leave its branch and pull request as they are').action(
    async (id: number, options: object) => stop(await remote(options), id),
  );

  onTicket('allow', "add a host to the allowedHosts of a Ticket's repository")
    .argument('<host>', 'such as example.com, or example.com:8443')
    .action(async (id: number, host: string, options: object) =>
      allow(await remote(options), id, host),
    );

  command('observed', 'list the work that observe mode would have accepted')
    .option('--limit <number>', 'how many to list', countUpTo(200), 50)
    .action(async (options: { limit: number; json?: boolean }) =>
      listObserved(await remote(options), options),
    );

  for (const [how, description] of [
    ['accept', 'open the Ticket of observed work'],
    ['dismiss', 'take observed work off the list'],
  ] as const)
    command(how, description)
      .argument('<id>', "the Eval's number, from `superagent observed`", evalId)
      .option('--trigger <id>', 'which piece of work, if the Eval has several')
      .action(async (id: number, options: object) =>
        settleObserved(await remote(options), how, id, options),
      );

  command('why', 'say what became of a comment, and why')
    .argument('<url>', "the link of a comment, issue or message; or #12, or a Trigger's id")
    .action(async (url: string, options: object) => why(await remote(options), url));

  command('pause', 'start and send nothing until `resume`; events are still recorded')
    .option('--hard', 'cancel the running turns too, and keep their work')
    .action(async (options: object) => pause(await remote(options), options));

  command('resume', 'end a pause').action(async (options: object) => resume(await remote(options)));

  command('usage', 'show spend by repository, requester and outcome')
    .option('--since <YYYY-MM-DD>', 'by default, the first of this month', day)
    .addOption(ask)
    .action(async (options: object) => usage(await reader(options), options));

  const settings = program.command('settings').description('keep the settings in a YAML file');
  command('export [file]', 'write every setting and prompt to a file, or stdout', settings).action(
    async (file: string | undefined, options: object) =>
      exportSettings(await remote(options), file),
  );
  command('apply <file>', "save all of a file's changes, or none; - is stdin", settings)
    .option(
      '--dry-run',
      'only show what would change, and whom the Gate would newly admit or refuse',
    )
    .action(async (file: string, options: object) =>
      applySettings(await remote(options), file, options),
    );
}
