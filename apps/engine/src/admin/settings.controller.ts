import {
  BadRequestException,
  Body,
  ConflictException,
  Controller,
  Get,
  NotFoundException,
  Param,
  Put,
} from '@nestjs/common';
import { DataSource } from 'typeorm';
import {
  checkSettings,
  SETTINGS_GROUPS,
  settingsSave,
  type SettingsGroup,
  type SettingsSave,
} from '#contracts';
import { readSettings } from '#store';
import { SaveSettings } from '../settings/save-settings.js';

@Controller('api/v1/settings')
export class SettingsController {
  constructor(
    private readonly database: DataSource,
    private readonly settings: SaveSettings,
  ) {}

  @Get(':group')
  async show(@Param('group') name: string): Promise<SettingsSave> {
    const group = groupNamed(name);
    const settings = await readSettings(this.database.manager);
    return { revision: settings.revisions[group], value: settings[group] };
  }

  @Put(':group')
  async save(
    @Param('group') name: string,
    @Body({ schema: settingsSave }) { revision, value }: SettingsSave,
  ): Promise<SettingsSave> {
    const group = groupNamed(name);
    const parsed = checkSettings(group, value);
    if (!parsed.ok) {
      throw new BadRequestException(
        parsed.problems.map(({ path, message }) => `${['value', ...path].join('.')}: ${message}`),
      );
    }
    const answer = await this.settings.save([
      { group, revision, value: parsed.value, author: 'admin' },
    ]);
    if (!answer.ok) throw new ConflictException(answer.reason);
    return { revision: revision + 1, value: parsed.value };
  }
}

function groupNamed(name: string): SettingsGroup {
  const group = SETTINGS_GROUPS.find((known) => known === name);
  if (!group)
    throw new NotFoundException(
      `There is no settings group ${name}. The groups are ${SETTINGS_GROUPS.join(', ')}.`,
    );
  return group;
}
