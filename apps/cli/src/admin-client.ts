import { randomUUID } from 'node:crypto';
import { EventSourceParserStream, type EventSourceMessage } from 'eventsource-parser/stream';
import { messageOf, SetupError } from '#contracts';

const TIMEOUT_MS = 30_000;

/** The API answered with a refusal. */
export class Refused extends SetupError {}

/** The API did not answer, or its answer does not say what became of the request. */
export class Unreachable extends SetupError {}

export class AdminClient {
  constructor(
    readonly url: string,
    private readonly token: string,
    private readonly interrupted?: AbortSignal,
  ) {}

  get<Answer>(path: string, query: Record<string, string | undefined> = {}): Promise<Answer> {
    const given = Object.entries(query).filter((pair): pair is [string, string] => !!pair[1]);
    return this.send('GET', `${path}?${String(new URLSearchParams(given))}`);
  }

  async send<Answer>(
    method: 'GET' | 'POST' | 'PUT',
    path: string,
    body?: object,
    { timeoutMs = TIMEOUT_MS } = {},
  ): Promise<Answer> {
    const response = await this.open(path, {
      method,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(timeoutMs),
    });
    return (await response.json().catch(() => this.throwNotOurApi(response))) as Answer;
  }

  /** Yields server-sent events until the connection ends or breaks. */
  async *events(path: string): AsyncGenerator<EventSourceMessage> {
    const { body } = await this.open(path, {});
    try {
      if (body)
        yield* body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
    } catch (error) {
      this.throwUnreachable(error);
    }
  }

  private async open(path: string, { signal, ...request }: RequestInit): Promise<Response> {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      ...request,
      headers: { authorization: `Bearer ${this.token}`, 'idempotency-key': randomUUID() },
      signal: AbortSignal.any([signal ?? [], this.interrupted ?? []].flat()),
    }).catch((error: unknown) => this.throwUnreachable(error));
    if (response.ok) return response;
    if (!response.headers.get('content-type')?.includes('problem+json'))
      this.throwNotOurApi(response);
    if (response.status === 401)
      throw new Refused(
        `${this.url} refuses the token. Set SUPERAGENT_ADMIN_TOKEN to one that is not revoked.`,
      );
    const { detail } = (await response.json()) as { detail: string };
    throw response.status >= 500 ? new Unreachable(detail) : new Refused(detail);
  }

  private throwUnreachable(error: unknown): never {
    const cause = messageOf((error as Error).cause ?? error);
    throw new Unreachable(
      `Superagent does not answer at ${this.url} (${cause}). Start it, or set SUPERAGENT_URL.`,
    );
  }

  private throwNotOurApi({ status }: Response): never {
    throw new Unreachable(
      `${this.url} answered ${status}, and not as Superagent's API does. Check SUPERAGENT_URL, and that the engine is running.`,
    );
  }
}
