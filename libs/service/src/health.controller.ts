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
import { collectDefaultMetrics, register, Registry } from 'prom-client';
import { DataSource } from 'typeorm';
import { Queues } from '#queues';
import { bearerOf, isToken } from './token.js';

export const METRICS_TOKENS = Symbol('metrics tokens');

/** The probes say only up or down, and need no token: an orchestrator cannot send one. */
@Controller()
export class HealthController {
  constructor(
    private readonly database: DataSource,
    private readonly queues: Queues,
    private readonly registry: Registry,
    @Inject(METRICS_TOKENS) private readonly tokens: string[],
  ) {
    // Several services can share one process, whose own metrics are in the global registry.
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
  async metrics(@Req() request: Request): Promise<string> {
    if (!this.tokens.some((token) => isToken(bearerOf(request), token))) {
      throw new UnauthorizedException(
        'Give this service SUPERAGENT_METRICS_TOKEN, and send that as a bearer token.',
      );
    }
    return (await Promise.all([this.registry.metrics(), register.metrics()])).join('\n');
  }
}
