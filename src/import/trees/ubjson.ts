/** Universal Binary JSON (ubjson.org, draft 12), as far as it can be read with no more memory than its size suggests. */
import { damaged } from "./forest.js";

const MOST_DEPTH = 64;

const NUMBERS = new Map<string, readonly [number, (view: DataView, at: number) => number]>([
  ["i", [1, (view, at) => view.getInt8(at)]],
  ["U", [1, (view, at) => view.getUint8(at)]],
  ["I", [2, (view, at) => view.getInt16(at)]],
  ["l", [4, (view, at) => view.getInt32(at)]],
  ["L", [8, (view, at) => Number(view.getBigInt64(at))]],
  ["d", [4, (view, at) => view.getFloat32(at)]],
  ["D", [8, (view, at) => view.getFloat64(at)]],
]);

const WORDS = new Map([
  ["Z", null],
  ["T", true],
  ["F", false],
]);

class Reader {
  private position = 0;
  private readonly view: DataView;
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  constructor(
    private readonly bytes: Uint8Array,
    private readonly name: string,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  value(marker: string, depth: number): unknown {
    if (depth > MOST_DEPTH) this.fail("it is nested too deeply");
    if (marker === "[") return this.items("]", (type) => this.value(type ?? this.marker(), depth + 1));
    if (marker === "{") return this.record(depth);
    if (marker === "S") return this.text();
    if (marker === "C") return this.marker();
    return WORDS.has(marker) ? WORDS.get(marker) : this.number(marker);
  }

  marker(): string {
    return String.fromCharCode(this.bytes[this.advance(1)]!);
  }

  /** Of two equal keys XGBoost keeps the first in UBJSON, and the last in JSON. */
  private record(depth: number): Record<string, unknown> {
    const entries = this.items("}", (type) => [this.text(), this.value(type ?? this.marker(), depth + 1)] as const);
    return new Map(entries).size === entries.length ? Object.fromEntries(entries) : this.fail("a key is repeated");
  }

  private items<Item>(end: string, item: (type?: string) => Item): Item[] {
    const type = this.skip("$") ? this.marker() : undefined;
    // Such items take no bytes, so the file's size would not bound their number.
    if (type !== undefined && WORDS.has(type)) this.fail("a container's items have no content");
    const count = this.skip("#") ? this.length() : undefined;
    const items: Item[] = [];
    while (count === undefined ? !this.skip(end) : items.length < count) items.push(item(type));
    return items;
  }

  private number(marker: string): number {
    const [size, read] = NUMBERS.get(marker) ?? this.fail(`${JSON.stringify(marker)} is not the type of a value`);
    return read(this.view, this.advance(size));
  }

  private length(): number {
    const length = this.number(this.marker());
    if (Number.isInteger(length) && length >= 0 && length <= this.bytes.length - this.position) return length;
    return this.fail(`a length of ${length} runs past the end`);
  }

  private text(): string {
    return this.decoder.decode(this.bytes.subarray(this.advance(this.length()), this.position));
  }

  private skip(marker: string): boolean {
    const isThere = this.bytes[this.position] === marker.charCodeAt(0);
    if (isThere) this.position++;
    return isThere;
  }

  private advance(size: number): number {
    if (this.position + size > this.bytes.length) this.fail("it is cut short");
    this.position += size;
    return this.position - size;
  }

  private fail(what: string): never {
    return damaged(this.name, `${what} at byte ${this.position} of its UBJSON`);
  }
}

export function parseUbjson(bytes: Uint8Array, name: string): unknown {
  const reader = new Reader(bytes, name);
  return reader.value(reader.marker(), 0);
}
