/** The protobuf wire format, read through a small window so that whatever is skipped stays on disk. */
import { refuse } from "../../../base/errors.js";
import type { Source } from "../../../base/source.js";
import { quoted } from "../../../base/wording.js";

const Wire = { varint: 0, fixed64: 1, delimited: 2, fixed32: 5 } as const;

const WINDOW_BYTES = 32 * 1024;
const MOST_TEXT_BYTES = 2 ** 24;
const MOST_DEPTH = 200;

/** Bytes of the file, from `start` up to `end`. */
export interface Extent {
  start: number;
  end: number;
}

/** What to do with each field, by its number. Any other is skipped. */
export type Fields = Readonly<Record<number, (() => unknown) | undefined>>;

export class Reader {
  private window: Buffer = Buffer.alloc(0);
  private windowStart = 0;
  private position: number;
  private end: number;
  private wire: number = Wire.delimited;
  private depth = 0;

  constructor(
    readonly source: Source,
    { start, end }: Extent = { start: 0, end: source.size },
  ) {
    [this.position, this.end] = [start, end];
  }

  get isDone(): boolean {
    return this.position >= this.end;
  }
  get offset(): number {
    return this.position;
  }
  /** Whether the current field has a length, as a packed list does. */
  get isDelimited(): boolean {
    return this.wire === Wire.delimited;
  }

  damaged(what: string): never {
    const { name } = this.source;
    const message = `${quoted(name)} is a truncated or damaged ONNX file: ${what}, at byte ${this.position}. Download or export it again.`;
    return refuse("unreadable", message, name);
  }

  /** Reads fields up to the end of the current message. */
  fields(handlers: Fields): void {
    while (!this.isDone) {
      const tag = this.varint();
      if (tag < 8 || tag >= 2 ** 32) this.damaged("a field has no valid number");
      this.wire = tag & 7;
      const handler = handlers[tag >>> 3];
      if (handler) handler();
      else this.skip();
    }
  }

  /** Reads the current field as a nested message. */
  message(handlers: Fields): void {
    if (++this.depth > MOST_DEPTH) this.damaged("its messages nest too deeply");
    this.within(() => this.fields(handlers));
    this.depth--;
  }

  int(): number {
    this.expect(Wire.varint);
    return this.varint();
  }

  float(): number {
    this.expect(Wire.fixed32);
    const at = this.take(4);
    return this.window.readFloatLE(at);
  }

  string(): string {
    const length = this.length();
    if (length > MOST_TEXT_BYTES) this.damaged(`a name has ${length} bytes`);
    const at = this.take(length);
    return this.window.toString("utf8", at, at + length);
  }

  /** Skips the current field, and says where its contents are. */
  skip(): Extent {
    const start = this.position;
    if (this.wire === Wire.varint) {
      this.varint();
      return { start, end: this.position };
    }
    const length = this.wire === Wire.fixed32 ? 4 : this.wire === Wire.fixed64 ? 8 : this.length();
    this.demandRoom(length);
    this.position += length;
    return { start: this.position - length, end: this.position };
  }

  /** A copy of bytes that were just skipped, if the window still holds them. */
  held({ start, end }: Extent): Uint8Array | undefined {
    const [from, to] = [start - this.windowStart, end - this.windowStart];
    return from >= 0 && to <= this.window.length ? Buffer.from(this.window.subarray(from, to)) : undefined;
  }

  ints(into: number[]): void {
    this.repeated(Wire.varint, () => into.push(this.int()));
  }

  floats(into: number[]): void {
    this.repeated(Wire.fixed32, () => into.push(this.float()));
  }

  /** A 64-bit integer, rounded to binary64. */
  varint(signed = true): number {
    let [low, high] = [0, 0];
    for (let shift = 0; shift < 70; shift += 7) {
      const at = this.take(1);
      const byte = this.window[at]!;
      if (shift < 32) low |= (byte & 127) << shift;
      if (shift >= 28) high |= shift === 28 ? (byte & 127) >> 4 : (byte & 127) << (shift - 32);
      if (byte < 128) return (signed ? high : high >>> 0) * 2 ** 32 + (low >>> 0);
    }
    return this.damaged("an integer has more than ten bytes");
  }

  /** A repeated field may be packed or not. */
  private repeated(wire: number, readOne: () => unknown): void {
    if (!this.isDelimited) return void readOne();
    this.within(() => {
      this.wire = wire;
      while (!this.isDone) readOne();
    });
  }

  private within(read: () => void): void {
    const [length, outer] = [this.length(), this.end];
    this.end = this.position + length;
    read();
    this.end = outer;
  }

  private length(): number {
    this.expect(Wire.delimited);
    const length = this.varint();
    this.demandRoom(length);
    return length;
  }

  private expect(wire: number): void {
    if (this.wire !== wire) this.damaged("a field has the wrong type");
  }

  private demandRoom(length: number): void {
    if (length < 0 || this.position + length > this.end) this.damaged("a field runs past the end of what holds it");
  }

  /** Moves past `length` bytes, and gives their place in the window, which it may replace. */
  private take(length: number): number {
    this.demandRoom(length);
    if (this.position + length > this.windowStart + this.window.length) {
      const wanted = Math.min(Math.max(length, WINDOW_BYTES), this.source.size - this.position);
      const bytes = this.source.read(this.position, wanted);
      this.window = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      this.windowStart = this.position;
    }
    this.position += length;
    return this.position - length - this.windowStart;
  }
}
