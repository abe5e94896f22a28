import {
  Controller,
  Get,
  Header,
  Inject,
  Req,
  ServiceUnavailableException,
  UnauthorizedException,
} from '@nestjs/common';
import type { Request } from 'express';
import { collectDefaultMetrics, register } from 'prom-client';
import { DataSource } from 'typeorm';
import { Queues } from '#queues';
import { bearerOf, isToken } from './token.js';

export const METRICS_TOKEN = Symbol('metrics token');

/** The probes say only up or down, and need no token: an orchestrator cannot send one. */
@Controller()
export class HealthController {
  constructor(
    private readonly database: DataSource,
    private readonly queues: Queues,
    @Inject(METRICS_TOKEN) private readonly token: string | null,
  ) {
    // Several services can share one process, and so one registry.
    if (register.getMetricsAsArray().length === 0) collectDefaultMetrics();
  }

  @Get('healthz')
  alive(): { status: 'ok' } {
    return { status: 'ok' };
  }

  @Get('readyz')
  async ready(): Promise<{ status: 'ok' }> {
    await this.database.query('SELECT 1');
    if (!this.queues.reachable) throw new ServiceUnavailableException('Redis is unreachable.');
    return { status: 'ok' };
  }

  @Get('metrics')
  @Header('Content-Type', register.contentType)
  metrics(@Req() request: Request): Promise<string> {
    if (this.token === null || !isToken(bearerOf(request), this.token)) {
      throw new UnauthorizedException(
        'Give this service SUPERAGENT_ADMIN_TOKEN, and send that as a bearer token.',
      );
    }
    return register.metrics();
  }
}
