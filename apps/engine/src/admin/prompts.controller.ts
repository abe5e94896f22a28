import {
  Body,
  ConflictException,
  Controller,
  Get,
  NotFoundException,
  Param,
  Put,
} from '@nestjs/common';
import { DataSource } from 'typeorm';
import { promptSave, type PromptSave } from '#contracts';
import { readTeamPrompts, TEAM_PROMPTS, type TeamPrompt, type TeamPromptName } from '#store';
import { SaveSettings } from '../settings/save-settings.js';

@Controller('api/v1/prompts')
export class PromptsController {
  constructor(
    private readonly database: DataSource,
    private readonly settings: SaveSettings,
  ) {}

  @Get(':name')
  async show(@Param('name') name: string): Promise<TeamPrompt> {
    return (await readTeamPrompts(this.database.manager))[promptNamed(name)];
  }

  @Put(':name')
  async save(
    @Param('name') name: string,
    @Body({ schema: promptSave }) body: PromptSave,
  ): Promise<TeamPrompt> {
    const answer = await this.settings.savePrompt({
      ...body,
      name: promptNamed(name),
      author: 'admin',
    });
    if (!answer.ok) throw new ConflictException(answer.reason);
    return this.show(name);
  }
}

function promptNamed(name: string): TeamPromptName {
  const known = TEAM_PROMPTS.find((prompt) => prompt === name);
  if (!known)
    throw new NotFoundException(
      `There is no prompt ${name}. The prompts are ${TEAM_PROMPTS.join(', ')}.`,
    );
  return known;
}
