import { closest } from 'fastest-levenshtein';
import { Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import {
  checkSettings,
  messageOf,
  promptSave,
  SETTINGS_GROUPS,
  SetupError,
  type SettingsProblem,
} from '#contracts';
import { printable } from '../terminal.js';

const HEADER = ` Superagent's settings. Save them with: superagent settings apply FILE
 A group that is left out stays as it is. Within a group, what is left out gets its default.
 A prompt that is null follows the default that ships.`;

export interface SettingsFile {
  settings: Map<string, unknown>;
  prompts: Map<string, string | null>;
}

export function writeSettingsFile(all: object): string {
  const document = new Document(all, { aliasDuplicateObjects: false });
  document.commentBefore = HEADER;
  return document.toString({ lineWidth: 0 });
}

/** Gives the values as they would be stored, or stops with every problem and its line. */
export function readSettingsFile(name: string, text: string, promptNames: string[]): SettingsFile {
  const lines = new LineCounter();
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), {
    lineCounter: lines,
    merge: true,
    prettyErrors: false,
  });
  const refuse = (problems: [offset: number, message: string][]): never => {
    const told = problems
      .toSorted(([one], [other]) => one - other)
      .map(([offset, message]) => `${name}:${lines.linePos(offset).line}: ${message}`);
    throw new SetupError(printable([...told, 'Nothing was saved.'].join('\n')));
  };

  // One slip in the layout makes an error of every line after it.
  const [slip] = [...document.errors, ...document.warnings];
  if (slip)
    refuse([[slip.pos[0], slip.code === 'MULTIPLE_DOCS' ? 'Keep to one document' : slip.message]]);
  if (!isMap(document.contents))
    refuse([[0, `Write the settings under their groups: ${SETTINGS_GROUPS.join(', ')}.`]]);
  const read = (): ReturnType<typeof check> => {
    try {
      return check(document.toJS() as Record<string, unknown>, promptNames);
    } catch (error) {
      return refuse([[0, messageOf(error)]]);
    }
  };

  // YAML takes the login 0123 or the variable `CI: true` for something other than text.
  for (const { path, message } of read().problems) {
    const node = document.getIn(path, true);
    if (isScalar(node) && node.value !== null && message.includes('expected string'))
      node.value = node.source;
  }
  const { problems, ...file } = read();
  if (problems.length === 0) return file;
  return refuse(
    problems.map(({ path, message, known }) => [
      offsetOf(document, path),
      `${path.join('.')}: ${message}.${known ? ` Did you mean ${closest(String(path.at(-1)), known)}?` : ''}`,
    ]),
  );
}

function check(
  { prompts, ...groups }: Record<string, unknown>,
  promptNames: string[],
): SettingsFile & { problems: SettingsProblem[] } {
  const file: SettingsFile = { settings: new Map(), prompts: new Map() };
  const problems: SettingsProblem[] = [];
  for (const [key, value] of Object.entries(groups)) {
    const group = SETTINGS_GROUPS.find((known) => known === key);
    const checked = group && checkSettings(group, value);
    if (!checked) {
      const known = [...SETTINGS_GROUPS, 'prompts'];
      problems.push({ path: [key], message: 'There is no such group', known });
    } else if (checked.ok) file.settings.set(key, checked.value);
    else problems.push(...checked.problems.map((one) => ({ ...one, path: [key, ...one.path] })));
  }

  const named = prompts ?? {};
  if (typeof named !== 'object' || Array.isArray(named)) {
    const message = `Write each under its name: ${promptNames.join(', ')}`;
    return { ...file, problems: [...problems, { path: ['prompts'], message }] };
  }
  for (const [key, value] of Object.entries(named)) {
    const path = ['prompts', key];
    const { data = null, error } = promptSave.shape.text.safeParse(value);
    if (!promptNames.includes(key))
      problems.push({ path, message: 'There is no such prompt', known: promptNames });
    problems.push(...(error?.issues ?? []).map(({ message }) => ({ path, message })));
    file.prompts.set(key, data);
  }
  return { ...file, problems };
}

/** Where a setting is written, or else the nearest thing that it is missing from. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => String(key) === String(path.at(-1)))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
