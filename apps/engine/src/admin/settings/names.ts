import { NotFoundException } from '@nestjs/common';
import { SETTINGS_GROUPS, type SettingsGroup } from '#contracts';
import { TEAM_PROMPTS, type TeamPromptName } from '#store';

export function groupNamed(name: string): SettingsGroup {
  const group = SETTINGS_GROUPS.find((known) => known === name);
  if (!group)
    throw new NotFoundException(
      `There is no settings group ${name}. The groups are ${SETTINGS_GROUPS.join(', ')}.`,
    );
  return group;
}

export function promptNamed(name: string): TeamPromptName {
  const known = TEAM_PROMPTS.find((prompt) => prompt === name);
  if (!known)
    throw new NotFoundException(
      `There is no prompt ${name}. The prompts are ${TEAM_PROMPTS.join(', ')}.`,
    );
  return known;
}
