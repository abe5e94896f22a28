import type { Failure } from '#domain';
import { abridge, storable } from './text.js';

/** A shared dependency is down, or asks us to wait. No single request is at fault. */
export class Outage extends Error {
  constructor(
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/**
 * A platform refuses our calls until the operator acts, so work waits and uses up no retries. The
 * message is only for the operator, and may name a variable.
 */
export class CredentialRefused extends Outage {
  constructor(
    message: string,
    override readonly retryAfterMs = 5000,
  ) {
    super(message, retryAfterMs);
  }
}

/** The operator must change something. The message names it and the fix, and needs no stack. */
export class SetupError extends Error {}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** OpenSSL gives these codes for a chain that does not end at a trusted CA. */
export const UNKNOWN_CA = [
  'DEPTH_ZERO_SELF_SIGNED_CERT',
  'SELF_SIGNED_CERT_IN_CHAIN',
  'UNABLE_TO_GET_ISSUER_CERT',
  'UNABLE_TO_GET_ISSUER_CERT_LOCALLY',
  'UNABLE_TO_VERIFY_LEAF_SIGNATURE',
];

/**
 * Returns null unless a server's certificate was refused. `trust` says how to have its CA trusted.
 */
export function adviceOnCertificate(error: unknown, trust: string): string | null {
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  if (UNKNOWN_CA.includes(code)) return `Its certificate is from a private CA: ${trust}.`;
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return 'Its certificate is for another name. Use that name as the host in the URL.';
  return code === 'CERT_HAS_EXPIRED' ? 'Its certificate has expired. Renew it.' : null;
}

export function failureOf(error: unknown): Failure {
  const outage = error instanceof Outage;
  return {
    error: storable(abridge(messageOf(error), 2000)),
    outage,
    retryAfterMs: outage ? error.retryAfterMs : undefined,
  };
}
