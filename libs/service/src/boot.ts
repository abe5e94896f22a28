import 'reflect-metadata';
import { Global, Module, type DynamicModule, type Provider, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { Registry } from 'prom-client';
import { DataSource } from 'typeorm';
import { messageOf, Secrets, SetupError, type RateLimits } from '#contracts';
import { Queues } from '#queues';
import { openDatabase, requireMigrated, StoredRateLimits } from '#store';
import type { ServiceConfig } from './environment/config.js';
import { HealthController, METRICS_TOKENS } from './health.controller.js';
import { createLogger, Logger } from './logger.js';
import { ProblemFilter } from './problems.js';

export interface RunningService {
  url: string;
  stop: () => Promise<void>;
}

/** Every provider can have these injected. */
export interface CoreDependencies {
  database: DataSource;
  queues: Queues;
  log: Logger;
  secrets: Secrets;
  /** Returns a platform's rate limits, which all processes share. */
  limits: (source: string) => RateLimits;
}

export interface ServiceDefinition {
  /** This is the service's root module, which imports its feature modules. */
  module: Type;
  /** These are opened before Nest starts, as the platforms are. Every module can inject them. */
  providers: Provider[];
  /** Sets up what Nest modules cannot, such as Express middleware. */
  mount?: (app: NestExpressApplication) => void;
}

@Global()
@Module({})
class CoreModule {}

@Module({ controllers: [HealthController] })
class ServiceModule {}

/** Starts one Nest application. Its stores open first and close last. */
export async function boot(
  name: string,
  config: ServiceConfig,
  define: (core: CoreDependencies) => ServiceDefinition | Promise<ServiceDefinition>,
): Promise<RunningService> {
  const secrets = new Secrets(config.secrets);
  const log = createLogger(name, config.logLevel, secrets);
  const closers: (() => Promise<unknown>)[] = [];
  const stop = async (): Promise<void> => {
    for (const close of closers.splice(0).reverse()) await close();
  };

  try {
    const database = await openDatabase(config.databaseUrl);
    closers.push(() => database.destroy());
    await requireMigrated(database);
    const queues = await Queues.open(config.redisUrl, log);
    closers.push(() => queues.close());

    const { module, providers, mount } = await define({
      database,
      queues,
      log,
      secrets,
      limits: (source) => new StoredRateLimits(database.manager, source),
    });
    const shared: Provider[] = [
      { provide: DataSource, useValue: database },
      { provide: Queues, useValue: queues },
      { provide: Logger, useValue: log },
      { provide: Secrets, useValue: secrets },
      { provide: Registry, useValue: new Registry() },
      {
        provide: METRICS_TOKENS,
        useValue: [config.metricsToken ?? [], config.adminToken ?? []].flat(),
      },
      ...providers,
    ];
    const root: DynamicModule = {
      module: ServiceModule,
      imports: [{ module: CoreModule, providers: shared, exports: shared }, module],
    };
    const app = await NestFactory.create<NestExpressApplication>(root, {
      logger: false,
      abortOnError: false,
      bodyParser: false,
      forceCloseConnections: true,
    });
    closers.push(() => app.close());
    app.disable('x-powered-by');
    app.useGlobalFilters(new ProblemFilter(log));
    mount?.(app);

    // This is longer than a proxy's usual 60 s, or the proxy might send a request on a connection
    // that is closing.
    app.getHttpServer().keepAliveTimeout = 75_000;
    await app.init();
    await app.listen(config.port, config.host).catch((error: unknown) => {
      const variable = name === 'ingest' ? 'SUPERAGENT_WEBHOOK_PORT' : 'SUPERAGENT_PORT';
      throw new SetupError(
        `The ${name} service cannot listen (${messageOf(error)}). Free the port, or set ${variable} or SUPERAGENT_HOST.`,
      );
    });
    const url = await app.getUrl();
    log.info({ url }, 'Started');
    return { url, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
