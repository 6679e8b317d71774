import { refuse } from "../base/errors.js";
import { grouped } from "../base/wording.js";

const STEP = 2 ** 16;
/** Only address space is set aside. */
const MOST_BYTES = 2 ** 32;

/** A list of numbers that grows in place, so that it never takes more than 8 bytes for each. */
export class Floats {
  private readonly buffer = new ArrayBuffer(0, { maxByteLength: MOST_BYTES });
  private length = 0;

  append(values: ArrayLike<number>): void {
    const needed = 8 * (this.length + values.length);
    if (needed > MOST_BYTES)
      refuse("limit", `The data has over ${grouped(MOST_BYTES / 8)} rows or labels. Measure on a random sample of it.`);
    if (needed > this.buffer.byteLength) this.buffer.resize(Math.ceil(needed / STEP) * STEP);
    new Float64Array(this.buffer, 8 * this.length, values.length).set(values);
    this.length += values.length;
  }

  view(): Float64Array {
    return new Float64Array(this.buffer, 0, this.length);
  }
}
