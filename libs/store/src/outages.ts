import pg from 'pg';
import { QueryFailedError, QueryRunnerAlreadyReleasedError } from 'typeorm';
import { messageOf } from '#contracts';

// An error is classed as an outage here, in the driver. So no other error, such as a platform's
// broken connection, can be mistaken for one by its text or code.

/**
 * These SQLSTATEs mean a lost connection, a lack of resources, a shutdown, or an idle transaction
 * that was ended.
 */
const UNAVAILABLE = /^(08|53|57P|25P03)/;
const TRANSACTION_FAILED = '25P02';

/** Postgres cannot be reached or cannot work now. The same request may succeed later. */
export class StoreOutage extends Error {
  constructor(cause: unknown) {
    super(messageOf(cause), { cause });
  }
}

export function isStoreOutage(error: unknown): boolean {
  return (
    (error instanceof QueryFailedError ? error.driverError : error) instanceof StoreOutage ||
    // TypeORM releases a transaction's connection as soon as that breaks.
    error instanceof QueryRunnerAlreadyReleasedError
  );
}

function typed(error: unknown, isCutOff: boolean): unknown {
  const isOutage =
    error instanceof pg.DatabaseError ? UNAVAILABLE.test(error.code ?? '') : isCutOff;
  return isOutage ? new StoreOutage(error) : error;
}

function typeErrorsOf(client: pg.PoolClient): void {
  let isCutOff = false;
  const cutOff = (): unknown => (isCutOff = true);
  // Nothing else listens while the pool hands a connection to TypeORM, and an unhandled error event
  // ends the process.
  client.on('error', cutOff).on('end', cutOff);
  let lastFailure: unknown;
  const query = client.query.bind(client) as (...given: unknown[]) => unknown;
  client.query = ((...given: unknown[]) => {
    const result = query(...given);
    return result instanceof Promise
      ? result.catch((error: unknown) => {
          // The statements that were sent along with a failed one fail too, and for its reason.
          const isKnockOn = error instanceof pg.DatabaseError && error.code === TRANSACTION_FAILED;
          throw isKnockOn ? lastFailure : (lastFailure = typed(error, isCutOff));
        })
      : result;
  }) as typeof client.query;
}

type Connected = Parameters<pg.Pool['connect']>[0];

class Pool extends pg.Pool {
  constructor(config: pg.PoolConfig) {
    super({ ...config, onConnect: typeErrorsOf } as pg.PoolConfig);
  }

  // TypeORM only ever connects with a callback.
  override connect(): Promise<pg.PoolClient>;
  override connect(callback: Connected): void;
  override connect(callback?: Connected): Promise<pg.PoolClient> | undefined {
    if (!callback) return super.connect();
    super.connect((error, ...rest) => callback(error && (typed(error, true) as Error), ...rest));
    return undefined;
  }
}

/** TypeORM uses this in place of the `pg` module. */
export const DRIVER = { ...pg, Pool };
