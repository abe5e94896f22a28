import {
  BadRequestException,
  Controller,
  Inject,
  NotFoundException,
  Param,
  Post,
  Req,
  Res,
  UnauthorizedException,
} from '@nestjs/common';
import type { Request, Response } from 'express';
import { INGEST_CONFIG, type IngestConfig } from './config.js';
import { Inbox } from './inbox.js';
import { PollIntervals } from './polling/intervals.js';

@Controller('webhooks')
export class WebhooksController {
  constructor(
    private readonly inbox: Inbox,
    private readonly intervals: PollIntervals,
    @Inject(INGEST_CONFIG) private readonly config: IngestConfig,
  ) {}

  @Post(':platform')
  async receive(
    @Param('platform') platform: string,
    @Req() request: Request,
    @Res() response: Response,
  ): Promise<void> {
    const { receivers } = this.config;
    const receiver = receivers.get(platform.toLowerCase());
    if (!receiver)
      throw new NotFoundException(`Webhooks are taken for ${[...receivers.keys()].join(', ')}.`);
    const delivery = await receiver(
      request.headers,
      (request.body as Buffer | undefined) ?? Buffer.alloc(0),
    );
    if ('reason' in delivery)
      throw delivery.verdict === 'forged'
        ? new UnauthorizedException(delivery.reason)
        : new BadRequestException(delivery.reason);
    const result = delivery.verdict === 'event' ? await this.inbox.store(delivery.event) : 'unused';
    if ('scope' in delivery && delivery.scope)
      this.intervals.noteWebhook(delivery.event.source, delivery.scope);
    response.status(delivery.answer ? 200 : 202).json(delivery.answer ?? { result });
  }
}
