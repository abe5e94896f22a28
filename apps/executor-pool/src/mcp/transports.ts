import { PassThrough } from 'node:stream';
import {
  ReadBuffer,
  serializeMessage,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { withSecrets, type McpServerSettings } from '#contracts';
import { explainBreach, Output, type Directory } from '#workspace';

const NOT_FOUND = 127;

/** Holds what is needed to reach one repository's servers. */
export interface Surroundings {
  /** A server with a command runs here, with the variables of the model's own commands. */
  directory: Directory;
  shellEnvironment: Record<string, string>;
  /** Only a server with a url gets secrets, and they stay in this process. */
  secretNamed: (name: string) => string;
}

/** A transport tells its connection of these. */
export interface Watcher {
  /** This sees every chunk that the server sends. It returns false once there has been too much. */
  admits: (chunk: Uint8Array) => boolean;
  fail: (error: unknown) => void;
}

export function transportFor(
  server: McpServerSettings,
  surroundings: Surroundings,
  watcher: Watcher,
): Transport {
  if (server.url === null) return new SandboxTransport(server, surroundings, watcher);
  const { secretNamed } = surroundings;
  const url = new URL(withSecrets(server.url, (name) => encodeURIComponent(secretNamed(name))));
  const headers = Object.entries(server.headers).map(([name, value]): [string, string] => [
    name,
    withSecrets(value, secretNamed),
  ]);
  // The SDK follows no redirect to another origin, so the headers go only to this one.
  const options = { requestInit: { headers }, fetch: watchedFetch(watcher) };
  return server.type === 'sse'
    ? // eslint-disable-next-line @typescript-eslint/no-deprecated -- Older servers speak only this.
      new SSEClientTransport(url, options)
    : new StreamableHTTPClientTransport(url, options);
}

/** The global `fetch` obeys the proxy and trusts the private CA. */
function watchedFetch({
  admits,
}: Watcher): (url: string | URL, init?: RequestInit) => Promise<Response> {
  return async (url, init) => {
    const response = await fetch(url, init);
    if (!response.body) return response;
    const watched = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, stream) => (admits(chunk) ? stream.enqueue(chunk) : stream.terminate()),
    });
    return new Response(response.body.pipeThrough(watched), response);
  };
}

/** The SDK's own stdio transport would start the server on the host. This starts it in the sandbox. */
class SandboxTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  private readonly stdin = new PassThrough();
  private readonly lines = new ReadBuffer();
  private readonly killing = new AbortController();
  private ended: Promise<void> | undefined;

  constructor(
    private readonly server: McpServerSettings,
    private readonly surroundings: Surroundings,
    private readonly watcher: Watcher,
  ) {}

  start(): Promise<void> {
    const { command, args, env } = this.server;
    const { directory, shellEnvironment } = this.surroundings;
    const { admits, fail } = this.watcher;
    const stderr = new Output(1200);
    const exited = (status: number): string =>
      status === NOT_FOUND
        ? 'Its command was not found in the sandbox. It must be one program, with the arguments in `args`.'
        : `It exited with status ${status}.`;
    this.ended = directory
      .runInteractive('exec "$@"', {
        args: [String(command), ...args],
        env: { ...shellEnvironment, ...env },
        stdin: this.stdin,
        stdout: (chunk) => admits(chunk) && this.receive(chunk),
        stderr: (chunk) => admits(chunk) && stderr.add(chunk),
        signal: this.killing.signal,
      })
      .then(({ status, breach }) => {
        const cause = breach?.ended ? explainBreach(breach) : exited(status);
        fail(new Error(`${cause}\n${stderr.toString()}`.trim()));
      }, fail);
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    if (this.stdin.writable) this.stdin.write(serializeMessage(message));
    return Promise.resolve();
  }

  async close(): Promise<void> {
    this.killing.abort();
    await this.ended;
    this.onclose?.();
  }

  private receive(chunk: Buffer): void {
    this.lines.append(chunk);
    for (;;) {
      let message;
      try {
        message = this.lines.readMessage();
      } catch {
        // Some servers log to stdout, in JSON. Such a line is skipped.
        continue;
      }
      if (!message) return;
      this.onmessage?.(message);
    }
  }
}
