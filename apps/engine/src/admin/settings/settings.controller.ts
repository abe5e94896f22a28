import { Body, Controller, Get, HttpCode, Param, Post, Put, Query } from '@nestjs/common';
import { closest } from 'fastest-levenshtein';
import { DataSource } from 'typeorm';
import { z } from 'zod';
import {
  configurationSave,
  configurationView,
  listQuery,
  pageOf,
  SETTINGS_GROUPS,
  settingsFormView,
  settingsRevisionView,
  settingsSave,
  settingsView,
  trialBody,
  trialView,
  type ConfigurationSave,
  type ConfigurationView,
  type FieldError,
  type ListQuery,
  type Page,
  type SettingsFormView,
  type SettingsGroup,
  type SettingsSave,
  type SettingsView,
  type TrialBody,
} from '#contracts';
import { checkSettings, SETTINGS } from '#platforms';
import { readSettings, readTeamPrompts, type SettingsChange } from '#store';
import { PolicyTrials } from '../../settings/policy-trials.js';
import { SaveSettings } from '../../settings/save-settings.js';
import type { Caller } from '../access/access.js';
import { CurrentCaller } from '../access/guard.js';
import { Described, type View } from '../http/described.js';
import { orConflict, invalidFields } from '../http/errors.js';
import { filteringAdded } from './filter-added.js';
import { groupNamed, promptNamed } from './names.js';
import { revisions } from './revisions.js';

@Controller('api/v1/settings')
export class SettingsController {
  constructor(
    private readonly database: DataSource,
    private readonly settings: SaveSettings,
    private readonly trials: PolicyTrials,
  ) {}

  @Get()
  @Described('Every group of settings, and every prompt', configurationView)
  async all(): Promise<ConfigurationView> {
    const db = this.database.manager;
    const current = await readSettings(db);
    const groups = SETTINGS_GROUPS.map(
      (group) => [group, { revision: current.revisions[group], value: current[group] }] as const,
    );
    return { settings: Object.fromEntries(groups), prompts: await readTeamPrompts(db) };
  }

  @Put()
  @Described('Save several groups and prompts: all of them, or none', configurationView)
  async saveAll(
    @CurrentCaller() { actor: author }: Caller,
    @Body({ schema: configurationSave }) { settings, prompts, filterAdded }: ConfigurationSave,
  ): Promise<ConfigurationView> {
    const groups = Object.entries(settings).map(([name, save]) => ({
      ...checked(groupNamed(name, 'settings'), save, ['settings', name]),
      author,
    }));
    const texts = Object.entries(prompts).map(([name, save]) => ({
      ...save,
      name: promptNamed(name, 'prompts'),
      author,
    }));
    const saved = filterAdded
      ? filteringAdded(groups, await readSettings(this.database.manager))
      : groups;
    orConflict(await this.settings.save(saved, texts));
    return this.all();
  }

  @Post('trial')
  @HttpCode(200)
  @Described('Try unsaved Sources and Policy on stored Triggers, and save nothing', trialView)
  trial(
    @Body({ schema: trialBody }) { limit, ...given }: TrialBody,
  ): Promise<View<typeof trialView>> {
    const draft = Object.entries(given).map(
      ([name, value]) => [name, validated(groupNamed(name), value, [name])] as const,
    );
    return this.trials.run(Object.fromEntries(draft), limit);
  }

  @Get(':group')
  @Described(`One group of settings: ${SETTINGS_GROUPS.join(', ')}`, settingsView)
  async show(@Param('group') name: string): Promise<SettingsView> {
    const group = groupNamed(name);
    const settings = await readSettings(this.database.manager);
    return { revision: settings.revisions[group], value: settings[group] };
  }

  @Put(':group')
  @Described("Save a group's whole value; 409 if the revision is stale", settingsView)
  async save(
    @CurrentCaller() { actor }: Caller,
    @Param('group') name: string,
    @Body({ schema: settingsSave }) save: SettingsSave,
  ): Promise<SettingsView> {
    const change = checked(groupNamed(name), save, []);
    orConflict(await this.settings.save([{ ...change, author: actor }]));
    return { revision: change.revision + 1, value: change.value };
  }

  @Get(':group/schema')
  @Described("A group's JSON Schema, and its defaults", settingsFormView)
  schema(@Param('group') name: string): SettingsFormView {
    const schema = SETTINGS[groupNamed(name)];
    return { schema: z.toJSONSchema(schema, { io: 'input' }), defaults: schema.parse({}) };
  }

  @Get(':group/history')
  @Described("A group's revisions", pageOf(settingsRevisionView))
  async history(
    @Param('group') name: string,
    @Query({ schema: listQuery }) query: ListQuery,
  ): Promise<Page<View<typeof settingsRevisionView>>> {
    const group = groupNamed(name);
    const page = await revisions<{ value: unknown }>(
      this.database.manager,
      { table: 'settings', name: group, content: 'value' },
      query,
    );
    // The current defaults are filled in, so that two revisions differ only in what people changed.
    const items = page.items.map((saved) => ({
      ...saved,
      value: SETTINGS[group].safeParse(saved.value).data ?? saved.value,
    }));
    return { ...page, items };
  }
}

function checked(
  group: SettingsGroup,
  { revision, value }: SettingsSave,
  within: string[],
): Omit<SettingsChange, 'author'> {
  return { group, revision, value: validated(group, value, [...within, 'value']) };
}

function validated(
  group: SettingsGroup,
  value: unknown,
  within: string[],
): SettingsChange['value'] {
  const result = checkSettings(group, value);
  if (result.ok) return result.value;
  throw invalidFields(
    result.problems.map(({ path, message, zh, known }) => ({
      path: [...within, ...path] as FieldError['path'],
      message: known ? `${message}. Did you mean ${closest(String(path.at(-1)), known)}?` : message,
      ...(zh && { zh }),
    })),
  );
}
