import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Client,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type CallToolResult,
  type RequestOptions,
  type Tool as ServerTool,
  type Transport,
} from '@modelcontextprotocol/client';
import { messageOf, type McpServerSettings } from '#contracts';
import { transportFor, type Surroundings } from './transports.js';

/** A server may send this much from the start of one request to the start of the next. */
const MAX_MB = 4;
/** Each line is parsed, so a flood of short ones costs far more than its bytes. */
const MAX_LINES = 40_000;
const GOODBYE_MS = 1000;

/**
 * Holds one session with an MCP server. It opens with its first request, and is of no more use once
 * one has failed.
 */
export class Connection implements AsyncDisposable {
  private readonly breaking = new AbortController();
  private readonly client: Client;
  private readonly transport: Transport;
  private opened: Promise<void> | undefined;
  private closed: Promise<void> | undefined;
  private received = { bytes: 0, lines: 0 };

  constructor(
    private readonly server: McpServerSettings,
    surroundings: Surroundings,
  ) {
    this.transport = transportFor(server, surroundings, {
      admits: (chunk) => this.admits(chunk),
      fail: (error) => this.fail(error),
    });
    // Some stdio servers exit when they are asked which versions they speak.
    const mode = this.transport instanceof StreamableHTTPClientTransport ? 'auto' : 'legacy';
    this.client = new Client(
      { name: 'superagent', version: '1' },
      { versionNegotiation: { mode }, logger: {} },
    );
  }

  get isBroken(): boolean {
    return this.breaking.signal.aborted;
  }

  async listTools(signal: AbortSignal): Promise<ServerTool[]> {
    const { tools } = await this.request(signal, (options) =>
      this.client.listTools(undefined, options),
    );
    return tools;
  }

  callTool(
    { name, inputSchema }: ServerTool,
    input: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    // Without an output schema, the SDK runs none of the server's patterns on the result.
    const toolDefinition = { name, inputSchema };
    return this.request(signal, (options) =>
      this.client.callTool({ name, arguments: input }, { ...options, toolDefinition }),
    );
  }

  [Symbol.asyncDispose](): Promise<void> {
    return (this.closed ??= this.close());
  }

  private async request<Result>(
    cancelled: AbortSignal,
    send: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    cancelled.throwIfAborted();
    const { timeoutSeconds } = this.server;
    const late = new Error(`It did not answer within ${timeoutSeconds} s.`);
    const timer = setTimeout(() => this.fail(late), timeoutSeconds * 1000);
    const signal = AbortSignal.any([cancelled, this.breaking.signal]);
    // The SDK's own limit is for each message, and must not come first.
    const options = { signal, timeout: timeoutSeconds * 2000 };
    const finished = new AbortController();
    this.received = { bytes: 0, lines: 0 };
    try {
      this.opened ??= this.client.connect(this.transport, options);
      // Opening an SSE stream heeds no signal.
      const aborted = once(signal, 'abort', finished).then(() => Promise.reject(late));
      return await Promise.race([this.opened.then(() => send(options)), aborted]);
    } catch (error) {
      this.fail(new Error(causeOf(error)));
      throw signal.reason;
    } finally {
      clearTimeout(timer);
      finished.abort();
    }
  }

  private admits(chunk: Uint8Array): boolean {
    const { received } = this;
    received.bytes += chunk.length;
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) received.lines += 1;
    if (received.bytes > MAX_MB * 2 ** 20 || received.lines > MAX_LINES)
      this.fail(new Error(`It sent more than ${MAX_MB} MB, or ${MAX_LINES} lines. Ask for less.`));
    return !this.isBroken;
  }

  private fail(error: unknown): void {
    this.breaking.abort(error);
    void this[Symbol.asyncDispose]();
  }

  private async close(): Promise<void> {
    const { transport } = this;
    if (transport instanceof StreamableHTTPClientTransport)
      await Promise.race([
        transport.terminateSession().catch(() => null),
        sleep(GOODBYE_MS, null, { ref: false }),
      ]);
    await transport.close();
  }
}

/** `fetch` says only that it failed, and keeps the reason in its cause. */
function causeOf(error: unknown): string {
  const status = error instanceof SdkHttpError ? `It answered ${error.status}. ` : '';
  const messages = [];
  for (let one = error; one instanceof Error; one = one.cause) messages.push(messageOf(one));
  const [first = String(error), last = ''] = [messages[0], messages.at(-1)];
  return status + (first.includes(last) ? first : `${first}: ${last}`);
}
