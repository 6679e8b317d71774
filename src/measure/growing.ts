import { refuse } from "../base/errors.js";

export type Values = Float64Array | Int32Array | Int8Array;

const STEP = 2 ** 16;
/** Only address space is reserved. */
const MOST_BYTES = 2 ** 32;

interface ArrayType<T> {
  new (buffer: ArrayBuffer): T;
  new (values: ArrayLike<number>): T;
}

/** A typed array that grows in place, so that appending never needs room for a second copy. */
export class Growing<T extends Values> {
  private readonly buffer = new ArrayBuffer(0, { maxByteLength: MOST_BYTES });
  private bytes = 0;

  constructor(private readonly type: ArrayType<T>) {}

  append(values: T): void {
    const needed = this.bytes + values.byteLength;
    if (needed > MOST_BYTES) refuse("limit", "The data has over 500 million rows or labels. Measure a random sample.");
    if (needed > this.buffer.byteLength) this.buffer.resize(Math.ceil(needed / STEP) * STEP);
    new Uint8Array(this.buffer).set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), this.bytes);
    this.bytes = needed;
  }

  /** Hands the values over in an ordinary array, which is faster to read, and frees its own memory at once. */
  take(): T {
    return this.takeAs(this.type);
  }

  /** The same, in a type that the caller knows the values to fit. */
  takeAs<Taken extends Values>(type: ArrayType<Taken>): Taken {
    this.buffer.resize(this.bytes);
    const taken = new type(new this.type(this.buffer));
    this.buffer.resize(0);
    this.bytes = 0;
    return taken;
  }
}

/** Named columns that grow a batch at a time. */
export class GrowingTable<Columns extends object> {
  private readonly columns = new Map<string, Growing<Values>>();

  append(batch: Columns): void {
    for (const [name, values] of Object.entries(batch) as [string, Values | undefined][]) {
      if (!values) continue;
      if (!this.columns.has(name)) this.columns.set(name, new Growing(values.constructor as ArrayType<Values>));
      this.columns.get(name)!.append(values);
    }
  }

  take(): Columns {
    return Object.fromEntries([...this.columns].map(([name, column]) => [name, column.take()])) as Columns;
  }
}
