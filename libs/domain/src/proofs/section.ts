import { codeBlock, inlineCode } from '../messages/markdown.js';
import type { CheckResult, ShownProof } from '../types/proof.js';
import { PROOF_MARKER, withoutImitation } from './imitation.js';
import { describeCheck, proofPhrases } from './phrases.js';
import { verdictOf, type ProofVerdict } from './verdict.js';

const [START, END] = [`<!-- ${PROOF_MARKER} -->`, `<!-- /${PROOF_MARKER} -->`];
const SECTION = new RegExp(`${START}(?:(?!${START})[^])*?${END}\\s*`, 'g');
const SIGNS: Record<ProofVerdict, string> = { fixed: '✅', passes: '☑️', new: '☑️', fails: '❌' };
const MAX_COMMAND_LENGTH = 200;
const MAX_EARLIER_FAILURES = 10;
const MAX_OUTPUT_LENGTH = 1500;
const LEFT_OUT = '[…]';

/** Writes the section for a pull request whose head is `head`. It gives no verdict on another commit. */
export function proofSection(proof: ShownProof | null, head: string, language: string): string {
  const words = proofPhrases(language);
  const section = (lines: string[], ...folded: string[]): string => {
    const summary = [`> **${words.heading}**`, ...lines.map((line) => `> - ${line}`)].join('\n');
    return [`${START}\n${summary}`, ...folded, END].join('\n\n');
  };
  if (!proof) return section([words.noCheck]);

  const { checks, base, testFiles, tools, earlierFailures } = proof;
  if (proof.head !== head)
    return section([
      `⚠️ ${words.stale(short(proof.head))}`,
      ...checks.map((check) => words.notRun(commandOf(check))),
    ]);
  return section(
    [
      ...checks.map(
        (check) =>
          `${SIGNS[verdictOf(check)]} ${commandOf(check)}: **${describeCheck(check, language)}**`,
      ),
      ...earlierFailures
        .slice(0, MAX_EARLIER_FAILURES)
        .map((failure) => `⚠️ ${words.failedEarlier(commandOf(failure), short(failure.head))}`),
      words.commits(short(head), short(base), testFiles.length),
      words.setting(tools.map((tool) => inlineCode(safe(tool))).join(', ')),
    ],
    `<details><summary>${words.output}</summary>`,
    ...checks.flatMap((check) => outputsOf(check, language)),
    '</details>',
  );
}

/**
 * The section goes first. At the end, an unclosed comment or code fence in the model's text could
 * hide it.
 */
export function withProofSection(body: string, section: string): string {
  return `${section}\n\n${withoutProofSection(body)}`.trimEnd();
}

export function proofSectionIn(body: string): string {
  return body.match(SECTION)?.[0].trimEnd() ?? '';
}

export function withoutProofSection(body: string): string {
  return body.replace(SECTION, '');
}

/** Replaces the section where it stands, and adds none if a person has taken it out. */
export function replaceProofSection(body: string, section: string): string {
  return body.replace(SECTION, (old) => section + old.slice(old.trimEnd().length));
}

function commandOf({ command }: { command: string }): string {
  const cut = command.length > MAX_COMMAND_LENGTH ? ` ${LEFT_OUT}` : '';
  return inlineCode(safe(command).slice(0, MAX_COMMAND_LENGTH).toWellFormed() + cut);
}

/** The end of the output is shown, since that is where test runners sum up. */
function outputsOf(check: CheckResult, language: string): string[] {
  const { runs } = proofPhrases(language);
  const shown = ['onHead', 'onBase', ...(verdictOf(check) === 'fails' ? ['onUntouchedBase'] : [])];
  return (shown as (keyof typeof runs)[]).flatMap((name) => {
    const run = check[name];
    if (!run) return [];
    const { output, exitStatus, seconds } = run;
    const start = output.length > MAX_OUTPUT_LENGTH ? `${LEFT_OUT}\n` : '';
    const lines = [
      `$ ${check.command}`,
      start + output.slice(-MAX_OUTPUT_LENGTH).toWellFormed(),
      `[${exitStatus === null ? 'ended' : `exit status ${exitStatus}`}, ${seconds} s]`,
    ];
    return [runs[name], codeBlock(safe(lines.filter(Boolean).join('\n')))];
  });
}

/** The model chooses the command, and can make it print anything. */
function safe(text: string): string {
  return withoutImitation(text, LEFT_OUT);
}

function short(commit: string): string {
  return commit.slice(0, 12);
}
