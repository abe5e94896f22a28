import {
  BadRequestException,
  Controller,
  HttpCode,
  Inject,
  Post,
  Req,
  UnauthorizedException,
} from '@nestjs/common';
import type { Request } from 'express';
import { DataSource } from 'typeorm';
import { Queues } from '#queues';
import { receiveGitHubWebhook } from '#sources';
import { storeEvent } from '#store';
import { INGEST_CONFIG, type IngestConfig } from './config.js';

@Controller('webhooks')
export class WebhooksController {
  constructor(
    private readonly database: DataSource,
    private readonly queues: Queues,
    @Inject(INGEST_CONFIG) private readonly config: IngestConfig,
  ) {}

  @Post('github')
  @HttpCode(202)
  async github(@Req() request: Request): Promise<{ result: 'stored' | 'duplicate' | 'unused' }> {
    const bytes = (request.body as Buffer | undefined) ?? Buffer.alloc(0);
    const delivery = receiveGitHubWebhook(this.config.webhookSecret, request.headers, bytes);
    switch (delivery.verdict) {
      case 'forged':
        throw new UnauthorizedException(delivery.reason);
      case 'malformed':
        throw new BadRequestException(delivery.reason);
      case 'unused':
        return { result: 'unused' };
      case 'event': {
        const id = await storeEvent(this.database.manager, delivery.event);
        if (id === null) return { result: 'duplicate' };
        this.queues.addEvent(id);
        return { result: 'stored' };
      }
    }
  }
}
