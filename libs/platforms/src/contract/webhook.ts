import type { IncomingHttpHeaders } from 'node:http';
import type { Variable } from '#contracts';
import type { PlatformEvent } from './source.js';

/** What a request to `/webhooks/:platform` turned out to be. */
export type Delivery =
  | { verdict: 'forged' | 'malformed'; reason: string }
  /** With an `answer`, the reply is a 200 with that body. Otherwise it is a 202. */
  | { verdict: 'unused'; answer?: object }
  /** Its `scope` is what would have been polled to find the event. */
  | { verdict: 'event'; event: PlatformEvent; scope?: string; answer?: object };

/** Verifies a request's bytes, and only then parses them. */
export type WebhookReceiver = (
  headers: IncomingHttpHeaders,
  bytes: Buffer,
) => Delivery | Promise<Delivery>;

export interface Webhook<Config> {
  /** The largest body that the platform sends, such as `2mb`. */
  limit: string;
  /** Only ingest calls this, so only ingest reads the webhook's secrets. */
  receiver(env: NodeJS.ProcessEnv, config: Config): WebhookReceiver;
  /** Set if the operator chooses the secret. `superagent up` then makes one, and says how to use it. */
  chosen?: {
    secret: Variable<string | undefined>;
    /** The name of the file in the state directory. */
    file: string;
    /** The events to subscribe to, in words. */
    events: string;
  };
}
