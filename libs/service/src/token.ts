import { createHash, timingSafeEqual } from 'node:crypto';
import type { Request } from 'express';

/** Compares in constant time. Hashing first hides the length too. */
export function isToken(given: string | undefined, token: string): boolean {
  const digest = (value: string): Buffer => createHash('sha256').update(value).digest();
  return given !== undefined && timingSafeEqual(digest(given), digest(token));
}

export function bearerOf(request: Request): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
}
