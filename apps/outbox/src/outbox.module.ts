import { Module } from '@nestjs/common';
import { LinkSections } from './link-sections.js';
import { ProofSections } from './proof-sections.js';
import { Replies } from './replies.js';
import { ReviewSender } from './review-sender.js';
import { SendLog } from './send-log.js';

/** Consumes the queues of replies, descriptions and links. */
@Module({
  providers: [LinkSections, ProofSections, Replies, ReviewSender, SendLog],
})
export class OutboxModule {}
