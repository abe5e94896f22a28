import { randomUUID } from 'node:crypto';

export interface Delivery {
  id: string;
  event: string;
  body: string;
}

export interface Attempt {
  delivery: Delivery;
  /** This is null if there was no answer. */
  status: number | null;
  at: Date;
}

export interface WebhookTarget {
  url: string;
  secret: string;
}

/** Sends webhooks concurrently and, like a forge, never retries one. */
export class Webhooks {
  target: WebhookTarget | null = null;
  /** Each webhook is sent this many times. */
  copies = 1;
  /** While this is a list, deliveries go into it instead of being sent. */
  held: Delivery[] | null = null;
  readonly attempts: Attempt[] = [];
  onDelivered: (delivery: Delivery, status: number | null) => void = () => undefined;
  private readonly underWay = new Set<Promise<unknown>>();

  constructor(readonly headersOf: (delivery: Delivery, secret: string) => Record<string, string>) {}

  emit(event: string, payload: object): void {
    const delivery = { id: randomUUID(), event, body: JSON.stringify(payload) };
    if (this.held) this.held.push(delivery);
    else for (let copy = 0; copy < this.copies; copy += 1) void this.send(delivery);
  }

  /** Returns the answer's status, or null if there was none. */
  async send(delivery: Delivery): Promise<number | null> {
    const { target } = this;
    if (!target) return null;
    const headers = {
      'content-type': 'application/json',
      ...this.headersOf(delivery, target.secret),
    };
    const sending = fetch(target.url, {
      method: 'POST',
      headers,
      body: delivery.body,
      signal: AbortSignal.timeout(10_000),
    })
      .then(async (response) => (await response.text(), response.status))
      .catch(() => null);
    this.underWay.add(sending);
    const status = await sending;
    this.underWay.delete(sending);
    this.attempts.push({ delivery, status, at: new Date() });
    this.onDelivered(delivery, status);
    return status;
  }

  get quiet(): boolean {
    return this.underWay.size === 0;
  }
}
