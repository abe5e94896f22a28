import { writeFile } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, SetupError, type ConfigurationSave, type ConfigurationView } from '#contracts';
import { paint, printable } from '../terminal.js';
import type { Remote } from './remote.js';
import { loadSettingsFile, writeSettingsFile, type SettingsFile } from './settings-file.js';
import { trySettings } from './settings-trial.js';

interface Change {
  setting: string;
  from: unknown;
  to: unknown;
}

export async function exportSettings(remote: Remote, file = '-'): Promise<void> {
  const { settings, prompts } = await remote.admin.get<ConfigurationView>('/settings');
  const all = {
    ...Object.fromEntries(Object.entries(settings).map(([group, { value }]) => [group, value])),
    prompts: Object.fromEntries(
      Object.entries(prompts).map(([name, { text, shipped }]) => [
        name,
        text === shipped ? null : text,
      ]),
    ),
  };
  const yaml = writeSettingsFile(all);
  if (file !== '-')
    await writeFile(file, yaml).catch((error: unknown) => {
      throw new SetupError(`${file} cannot be written (${messageOf(error)}).`);
    });
  remote.print(all, file === '-' ? yaml.trimEnd() : `Wrote ${file}.`);
}

/** Only what differs is saved, so applying a file again makes no revision and changes nothing. */
export async function applySettings(
  remote: Remote,
  file: string,
  { dryRun = false }: { dryRun?: boolean },
): Promise<void> {
  const current = await remote.admin.get<ConfigurationView>('/settings');
  const wanted = await loadSettingsFile(file, Object.keys(current.prompts), 'Nothing was saved.');
  const { save, changes } = changesFor(current, wanted);
  const applied = !dryRun && changes.length > 0;
  if (applied) await remote.admin.send('PUT', '/settings', save);
  const { trial, lines } = dryRun ? await trySettings(remote.admin, save) : { lines: [] };
  const verdict = changes.length === 0 ? 'Nothing changes.' : applied ? 'Saved.' : 'Not saved.';
  remote.print(
    { applied, changes, trial },
    [...changes.map(describe), ...lines, verdict].join('\n'),
  );
}

export function changesFor(
  current: ConfigurationView,
  wanted: SettingsFile,
): { save: ConfigurationSave; changes: Change[] } {
  const save: ConfigurationSave = { settings: {}, prompts: {} };
  const changes: Change[] = [];
  for (const [group, { revision, value: from }] of Object.entries(current.settings)) {
    const value = wanted.settings.get(group) ?? from;
    const found = differences(group, from, value);
    if (found.length > 0) save.settings[group] = { revision, value };
    changes.push(...found);
  }
  for (const [name, { revision, text: from, shipped }] of Object.entries(current.prompts)) {
    const to = wanted.prompts.has(name) ? (wanted.prompts.get(name) ?? shipped) : from;
    if (to === from) continue;
    save.prompts[name] = { revision, text: to === shipped ? null : to };
    changes.push({ setting: `prompts.${name}`, from, to });
  }
  return { save, changes };
}

function differences(setting: string, from: unknown, to: unknown): Change[] {
  if (isDeepStrictEqual(from, to)) return [];
  if (!isNested(from) || !isNested(to) || (Array.isArray(to) && to.length !== from.length))
    return [{ setting, from, to }];
  return Object.keys({ ...from, ...to }).flatMap((key) =>
    differences(`${setting}.${key}`, from[key], to[key]),
  );
}

function isNested(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function describe({ setting, from, to }: Change): string {
  const shown = (value: unknown): string => printable(JSON.stringify(value ?? null));
  return `${printable(setting)}\n${paint('red', `  - ${shown(from)}`)}\n${paint('green', `  + ${shown(to)}`)}`;
}
