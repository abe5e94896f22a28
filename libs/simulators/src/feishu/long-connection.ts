import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import protobuf from 'protobufjs';
import { WebSocketServer, type WebSocket } from 'ws';
import { newId } from './state.js';

/** The two ids are uint64, which is the same on the wire. Loading the SDK breaks that type for others. */
const FRAME = protobuf
  .parse(
    `message Header { required string key = 1; required string value = 2; }
     message Frame {
       required uint32 SeqID = 1; required uint32 LogID = 2; required int32 service = 3;
       required int32 method = 4; repeated Header headers = 5; optional bytes payload = 8;
     }`,
    { keepCase: true },
  )
  .root.lookupType('Frame');

interface Frame {
  method: number;
  headers: { key: string; value: string }[];
  payload: Uint8Array;
}

const [CONTROL, DATA] = [0, 1];
const SERVICE = 7;
/** Small, so that ordinary events are split, and within their Chinese characters too. */
const FRAGMENT_BYTES = 500;
/** In seconds, and far shorter than Feishu's own. */
const CLIENT_CONFIG = {
  PingInterval: 30,
  ReconnectCount: -1,
  ReconnectInterval: 0.2,
  ReconnectNonce: 0,
};

/** What the app answered. Null if no client did in time. */
export type Answer = { code: number; data?: unknown } | null;

/** Feishu's end of the long connection, in the frames that the SDK speaks. */
export class LongConnections {
  /** How long an answer is waited for. */
  patienceMs = 3000;
  /** While set, every connection is refused. */
  private severed = false;
  /** Those that have pinged. The SDK misses a frame that arrives together with the handshake. */
  private readonly pinged = new WeakSet<WebSocket>();
  private readonly awaited = new Map<string, (answer: Answer) => void>();
  private readonly server = new WebSocketServer({
    host: '127.0.0.1',
    port: 0,
    verifyClient: () => !this.severed,
  }).on('connection', (socket) =>
    socket.on('message', (bytes: Buffer) => this.read(socket, bytes)).on('error', () => undefined),
  );
  readonly listening = once(this.server, 'listening');

  get clients(): number {
    return this.ready.length;
  }

  private get ready(): WebSocket[] {
    return [...this.server.clients].filter((socket) => this.pinged.has(socket));
  }

  /** The answer to the SDK's question of where to connect. */
  get endpoint(): object {
    const { port } = this.server.address() as AddressInfo;
    const URL = `ws://127.0.0.1:${port}/ws?v=2&device_id=1&service_id=${SERVICE}`;
    return { code: 0, data: { URL, ClientConfig: CLIENT_CONFIG } };
  }

  cut(): void {
    this.severed = true;
    for (const socket of this.server.clients) socket.terminate();
  }

  mend(): void {
    this.severed = false;
  }

  get isCut(): boolean {
    return this.severed;
  }

  /** Gives an event to one client, chosen at random. */
  async send(event: object): Promise<Answer> {
    const socket = this.ready[randomInt(this.clients || 1)];
    if (!socket) return null;
    const [id, bytes] = [newId('frame'), Buffer.from(JSON.stringify(event))];
    const { promise, resolve } = Promise.withResolvers<Answer>();
    this.awaited.set(id, resolve);
    const sum = Math.ceil(bytes.length / FRAGMENT_BYTES);
    for (let seq = 0; seq < sum; seq += 1) {
      const headers = { type: 'event', message_id: id, sum, seq, trace_id: id };
      write(
        socket,
        DATA,
        headers,
        bytes.subarray(seq * FRAGMENT_BYTES, (seq + 1) * FRAGMENT_BYTES),
      );
    }
    const timer = setTimeout(resolve, this.patienceMs, null);
    return promise.finally(() => {
      clearTimeout(timer);
      this.awaited.delete(id);
    });
  }

  async close(): Promise<void> {
    this.cut();
    this.server.close();
    await once(this.server, 'close');
  }

  private read(socket: WebSocket, bytes: Buffer): void {
    const { method, headers, payload } = FRAME.decode(bytes) as unknown as Frame;
    if (method === CONTROL) {
      this.pinged.add(socket);
      write(socket, CONTROL, { type: 'pong' }, Buffer.from(JSON.stringify(CLIENT_CONFIG)));
      return;
    }
    const { code, data } = JSON.parse(Buffer.from(payload).toString()) as {
      code: number;
      data?: string;
    };
    const id = headers.find(({ key }) => key === 'message_id')?.value ?? '';
    this.awaited.get(id)?.({
      code,
      data: data && JSON.parse(Buffer.from(data, 'base64').toString()),
    });
  }
}

function write(
  socket: WebSocket,
  method: number,
  fields: Record<string, string | number>,
  payload: Buffer,
): void {
  const headers = Object.entries(fields).map(([key, value]) => ({ key, value: String(value) }));
  socket.send(
    FRAME.encode({ SeqID: 0, LogID: 0, service: SERVICE, method, headers, payload }).finish(),
  );
}
