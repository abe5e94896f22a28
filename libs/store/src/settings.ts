import { SETTINGS, SETTINGS_GROUPS, type Settings, type SettingsGroup } from '#contracts';
import type { Policy } from '#domain';
import { rows, type Db } from './database.js';

export interface CurrentSettings extends Settings {
  /** 0 for a group that was never saved, and so has its defaults. */
  revisions: Record<SettingsGroup, number>;
}

export async function readSettings(db: Db): Promise<CurrentSettings> {
  const newest = await rows<{ name: string; revision: number; value: unknown }>(
    db,
    `SELECT DISTINCT ON (name) name, revision, value FROM settings ORDER BY name, revision DESC`,
  );
  const stored = new Map(newest.map((saved) => [saved.name, saved]));
  const byGroup = (read: (group: SettingsGroup) => unknown): object =>
    Object.fromEntries(SETTINGS_GROUPS.map((group) => [group, read(group)]));
  return {
    ...byGroup((group) => SETTINGS[group].parse(stored.get(group)?.value ?? {})),
    revisions: byGroup((group) => stored.get(group)?.revision ?? 0),
  } as CurrentSettings;
}

export function policyOf({
  policy: { mode, rules, outsiders },
  revisions,
}: CurrentSettings): Policy {
  return { version: revisions.policy, mode, rules, outsiders };
}

export interface SettingsChange {
  group: SettingsGroup;
  /** The revision that the author was looking at. */
  revision: number;
  value: Settings[SettingsGroup];
  author: string;
}

/** Adds a revision and keeps the earlier ones. False if somebody else saved first. */
export async function saveSettings(
  db: Db,
  { group, revision, value, author }: SettingsChange,
): Promise<boolean> {
  const saved = await rows(
    db,
    `INSERT INTO settings (name, revision, value, author)
     SELECT $1, $2 + 1, $3, $4 WHERE $2 = (SELECT coalesce(max(revision), 0) FROM settings WHERE name = $1)
     ON CONFLICT DO NOTHING RETURNING revision`,
    [group, revision, value, author],
  );
  return saved.length > 0;
}
