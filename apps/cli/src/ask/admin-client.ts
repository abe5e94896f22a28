import { randomUUID } from 'node:crypto';
import { SetupError } from '#contracts';

export class Refused extends SetupError {}

export class AdminClient {
  constructor(
    private readonly url: string,
    private readonly token: string,
  ) {}

  async send<Answer>(method: 'GET' | 'POST', path: string, body?: object): Promise<Answer> {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${this.token}`, 'idempotency-key': randomUUID() },
      body: JSON.stringify(body),
    });
    const answer: unknown = await response.json();
    if (!response.ok) throw new Refused((answer as { detail: string }).detail);
    return answer as Answer;
  }
}
