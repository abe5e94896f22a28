/** Keeps the start and the end of a stream in bounded memory, however much of it there is. */
export class Output {
  private head = Buffer.alloc(0);
  private tail = Buffer.alloc(0);
  private size = 0;

  constructor(private readonly mostBytes: number) {}

  readonly add = (chunk: Buffer): void => {
    const half = this.mostBytes / 2;
    const room = half - this.head.length;
    this.size += chunk.length;
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    this.tail = Buffer.concat([this.tail, chunk.subarray(room).subarray(-half)]).subarray(-half);
  };

  toString(): string {
    const left = this.size - this.head.length - this.tail.length;
    const gap = Buffer.from(left > 0 ? `\n[… ${left} bytes left out …]\n` : '');
    return Buffer.concat([this.head, gap, this.tail]).toString();
  }
}
