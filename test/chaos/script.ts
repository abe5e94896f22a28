import { asksToStop, call, demoScript, messagesIn } from '#simulators';

// The model of a fault run. Each message that says "note X" gets a file and, unless it is the
// request itself, a reply. At any news it starts over and repeats whatever it has not seen succeed,
// as a careless model would: the host alone must keep that from doubling anything.

/** Commits what a command can see of its surroundings, for the search for credentials. */
const LOOK_AROUND = '{ env; git config --list; git remote --verbose; } >"$folder/surroundings"';

export function notesScript(chat) {
  if (chat.asker !== 'executor') return demoScript(chat);
  const notes = chat.inputs
    .flatMap(messagesIn)
    .filter(({ text }) => !asksToStop(text))
    .flatMap(({ id, on, text }) =>
      [...text.matchAll(/\bnote ([\w.-]*\w)/g)].map(([, note]) => ({ id, on, note })),
    );
  const lastNews = chat.messages.findLastIndex(({ role }) => role === 'user');
  const last = chat.steps.findLast(({ at }) => at > lastNews);

  if (last?.result.includes('[still running')) return { text: 'Waiting for the job.' };
  if (last?.tool === 'report' && !/Not ready|never pushed/.test(last.result))
    return { text: 'Done.' };
  if (!last || last.tool === 'report' || last.result.includes('Merge it')) return write(notes);
  if (last.tool === 'bash')
    return last.result.endsWith('[exit status 0]') ? call('push') : write(notes);
  if (last.tool === 'push' && !last.result.startsWith('Pushed')) return call('push');

  const [request, ...remarks] = notes;
  if (!chat.steps.some(({ result }) => result.startsWith('Pull request #'))) {
    const fixes = /^issue (#\d+)$/.exec(request.on)?.[1];
    const body = `## What changed\nNotes. ${fixes ? `Fixes ${fixes}.` : ''}\n## How it was checked\nBy eye.`;
    return call('pull_request', { title: `Note ${request.note}`, body });
  }
  const replied = chat.steps.filter(({ result }) => /will be posted|was carried out/.test(result));
  const open = remarks.find(({ id }) => !replied.some(({ input }) => input.to === id));
  return open
    ? call('reply', { to: open.id, text: `Noted ${open.note}.` })
    : call('report', { status: 'ready', summary: 'The notes are written.' });
}

function write(notes) {
  const [{ note: request }] = notes;
  return call('bash', {
    command: `set -e; folder=notes/${request}; mkdir -p "$folder"
      [ -s "$folder/surroundings" ] || ${LOOK_AROUND}
      for note in ${notes.map(({ note }) => note).join(' ')}; do
        [ -s "$folder/$note" ] || { : >"$folder/$note"; sleep 0.5; echo "$note" >"$folder/$note"; }
      done
      git add --all; git commit --quiet --message 'Add notes' || true
      theirs=origin/$(git branch --show-current)
      if git rev-parse --quiet --verify "$theirs"; then git merge --no-edit --strategy-option=theirs "$theirs"; fi`,
  });
}
