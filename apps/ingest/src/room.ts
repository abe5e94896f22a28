import { ServiceUnavailableException } from '@nestjs/common';
import type { RequestHandler } from 'express';

const MB = 2 ** 20;
const ROOM_MB = 128;
/** What a body of unknown length is taken to need: the most that any platform sends. */
const UNKNOWN = 25 * MB;

/**
 * Bounds the memory of webhooks that are being read or stored. Anyone can send one, since its
 * signature is known only at its end. Large ones have room of their own, so they cannot crowd out the rest.
 */
export function withinRoom(): RequestHandler {
  const taken = { small: 0, large: 0 };
  return (request, response, next) => {
    const bytes = Math.min(Number(request.get('content-length') ?? UNKNOWN), UNKNOWN);
    const size = bytes > MB ? 'large' : 'small';
    if (taken[size] + bytes > ROOM_MB * MB) {
      response.setHeader('Retry-After', '1');
      throw new ServiceUnavailableException(
        `${ROOM_MB} MB of ${size} webhooks are being taken in already. Send it again, or leave it to the next poll.`,
      );
    }
    taken[size] += bytes;
    response.once('close', () => (taken[size] -= bytes));
    next();
  };
}
