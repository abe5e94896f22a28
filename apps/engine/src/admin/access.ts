import { createHmac } from 'node:crypto';
import { UnauthorizedException } from '@nestjs/common';
import { parseCookie } from 'cookie';
import type { RequestHandler } from 'express';
import { bearerOf, isToken } from '#service';

const COOKIE = 'superagent_session';

/** A browser's cookie lets it read and nothing more, so another site gains nothing by using it. */
export function requireToken(token: string): RequestHandler {
  return (request, _response, next) => {
    const cookie =
      request.method === 'GET' ? parseCookie(request.headers.cookie ?? '')[COOKIE] : undefined;
    if (!isToken(bearerOf(request), token) && !isToken(cookie, sessionOf(token))) {
      throw new UnauthorizedException(
        'Send SUPERAGENT_ADMIN_TOKEN as a bearer token, or open the sign-in link.',
      );
    }
    next();
  };
}

export function signIn(token: string, destination: string): RequestHandler {
  return (request, response) => {
    const given = request.query.token;
    if (typeof given !== 'string' || !isToken(given, token))
      throw new UnauthorizedException('This sign-in link is not valid.');
    response
      .cookie(COOKIE, sessionOf(token), { httpOnly: true, sameSite: 'lax' })
      .redirect(destination);
  };
}

function sessionOf(token: string): string {
  return createHmac('sha256', token).update('read-only session').digest('hex');
}
