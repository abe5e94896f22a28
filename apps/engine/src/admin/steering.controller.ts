import { Body, ConflictException, Controller, HttpCode, Param, Post } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { messageBody, retryBody, type MessageBody, type RetryBody } from '#contracts';
import type { Answer, Ticket } from '#domain';
import { Steering } from '../tickets/steering.js';
import { ticketNamed } from './ticket-named.js';
import { ticketDetail, type TicketDetail } from './ticket-views.js';

/** Each answers with the Ticket as it then stands, or with 409 and the reason. */
@Controller('api/v1/tickets/:id')
export class SteeringController {
  constructor(
    private readonly database: DataSource,
    private readonly steering: Steering,
  ) {}

  @Post('retry')
  @HttpCode(200)
  retry(
    @Param('id') id: string,
    @Body({ schema: retryBody }) { model }: RetryBody,
  ): Promise<TicketDetail> {
    return this.steer(id, (ticket) => this.steering.retry(ticket, model ?? null));
  }

  @Post('stop')
  @HttpCode(200)
  stop(@Param('id') id: string): Promise<TicketDetail> {
    return this.steer(id, (ticket) => this.steering.stop(ticket));
  }

  @Post('messages')
  @HttpCode(200)
  write(
    @Param('id') id: string,
    @Body({ schema: messageBody }) { text }: MessageBody,
  ): Promise<TicketDetail> {
    return this.steer(id, (ticket) => this.steering.write(ticket, text));
  }

  @Post('status-request')
  @HttpCode(200)
  requestStatus(@Param('id') id: string): Promise<TicketDetail> {
    return this.steer(id, (ticket) => this.steering.requestStatus(ticket));
  }

  private async steer(id: string, act: (ticket: Ticket) => Promise<Answer>): Promise<TicketDetail> {
    const db = this.database.manager;
    const answer = await act(await ticketNamed(db, id));
    if (!answer.ok) throw new ConflictException(answer.reason);
    return ticketDetail(db, await ticketNamed(db, id));
  }
}
