import { Option, type Command } from 'commander';
import { amountOfDollars, countUpTo, runId } from '../arguments.js';
import type { Lifetime } from '../lifetime.js';
import type { ReplayOptions } from './options.js';

const EXAMPLES = `
Examples:
  superagent replay --count 20 --budget 30
  superagent replay --model deepseek-flash --model openai/gpt-5.5
  superagent replay --test 'npx vitest run {tests}' v2.0..main
  superagent replay --resume
  superagent replay --compare 1 2`;

/** These options decide which cases a run has, and so cannot change once it has them. */
const CHOOSING = ['count', 'test', 'repeats', 'dryRun'];

export function addReplayCommand(program: Command, lifetime: Lifetime): void {
  program
    .command('replay')
    .description("score models on a local repository's past changes, by those changes' tests")
    .argument('[revisions...]', 'the history to take changes from, as for git log (default: HEAD)')
    .option('--repo <path>', 'the repository', '.')
    .option('--count <number>', 'how many cases to replay (default: 10)', countUpTo(500))
    .option(
      '--model <name>',
      'a model to score (repeatable; default: SUPERAGENT_MODEL)',
      (name: string, earlier: string[] | undefined) => [...(earlier ?? []), name.trim()],
    )
    .option('--test <command>', "the test command, where {tests} is a change's test files")
    .option('--repeats <number>', 'runs of the tests, to find flaky ones', countUpTo(100))
    .option('--budget <dollars>', 'what the whole run may cost (default: 20)', amountOfDollars)
    .option('--minutes <number>', 'the limit for one attempt (default: 30)', countUpTo(1440))
    .option('--settings <file>', 'take settings from a file like that of `settings export`')
    .addOption(new Option('--dry-run', 'find the cases, and call no model').conflicts('model'))
    .addOption(
      new Option('--cases-from <run>', "replay an earlier run's cases")
        .argParser(runId)
        .conflicts(CHOOSING),
    )
    .addOption(
      new Option('--resume [run]', "go on with a run (default: the repository's last)")
        .argParser(runId)
        .conflicts([...CHOOSING, 'model', 'minutes', 'settings', 'casesFrom']),
    )
    .addOption(
      new Option('--compare <runs...>', 'compare two runs on the cases that they share')
        .argParser((run: string, earlier: number[] | undefined) => [...(earlier ?? []), runId(run)])
        .conflicts([...CHOOSING, 'model', 'budget', 'minutes', 'settings', 'casesFrom', 'resume']),
    )
    .option('--json', 'print the result as JSON')
    .addHelpText('after', EXAMPLES)
    .action(async (revisions: string[], options: ReplayOptions) =>
      (await import('./replay.js')).replay(revisions, options, lifetime),
    );
}
