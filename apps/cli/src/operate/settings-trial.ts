import { messageOf, type ConfigurationSave, type TrialView } from '#contracts';
import { Refused, type AdminClient } from '../admin-client.js';
import { printable } from '../terminal.js';

const MAX_LINES = 20;
/** A long history takes minutes on a busy machine. */
const TIMEOUT_MS = 300_000;

/** Tries the groups that the Gate reads. The trial is null if neither changes, or if it is refused. */
export async function trySettings(
  admin: AdminClient,
  { settings: { sources, policy } }: ConfigurationSave,
): Promise<{ trial: TrialView | null; lines: string[] }> {
  if (!sources && !policy) return { trial: null, lines: [] };
  try {
    const body = { sources: sources?.value, policy: policy?.value };
    const trial = await admin.send<TrialView>('POST', '/settings/trial', body, {
      timeoutMs: TIMEOUT_MS,
    });
    return { trial, lines: describe(trial).map(printable) };
  } catch (error) {
    // A viewer may see what would change, although only an admin may run a trial.
    if (!(error instanceof Refused)) throw error;
    return { trial: null, lines: [`Not tried on stored Triggers. ${messageOf(error)}`] };
  }
}

function describe(trial: TrialView): string[] {
  const { tried, since, admitted, refused, regraded, changes, unjudged, caveat } = trial;
  const more = changes.length - MAX_LINES;
  return [
    since === null
      ? 'There are no stored Triggers to try it on.'
      : `Triggers tried: ${tried}, since ${since.slice(0, 10)}. Newly admitted: ${admitted}. Newly refused: ${refused}. Admitted differently: ${regraded}.`,
    ...changes
      .slice(0, MAX_LINES)
      .map(({ sender, from, to, triggers, newest }) =>
        `  ${sender.name}: ${triggers} from ${from} to ${to}. ${newest.explanation.en} ${newest.url}`.trimEnd(),
      ),
    ...(more > 0 ? [`  … and ${more} more, which --json lists.`] : []),
    ...unjudged.map(({ triggers, explanation }) => `Not judged: ${triggers}. ${explanation.en}`),
    ...(caveat ? [caveat.en] : []),
  ];
}
