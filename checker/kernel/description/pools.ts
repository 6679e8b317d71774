/** Gathers the elements of a description's pools, and says what they cost. */
import type { Pool } from "../../format/types.js";
import { eliasBits } from "../evidence/bits.js";
import { bitLength, smaller } from "../exact.js";
import { limit } from "../limits.js";
import { Ratio } from "./ratio.js";

/** The width, `tally` and v. */
const HEADER_BITS = 10n;

/** `counts` are how often each distinct value occurs, and each value has `v` bits. */
export function talliedBits(counts: readonly number[], v: bigint): bigint {
  const [most, ...others] = counts.toSorted((a, b) => b - a).map(BigInt);
  const [n, d] = [others.reduce((sum, count) => sum + count, most!), BigInt(counts.length)];
  const ways = new Ratio();
  const choose = (all: bigint, some: bigint): void => {
    const fewer = smaller(some, all - some);
    ways.multiply(all - fewer + 1n, all);
    ways.divide(1n, fewer);
  };
  choose(1n << v, d);
  choose(n - 1n, d - 1n);
  ways.multiply(most! + 1n, n);
  for (const count of others) ways.divide(1n, count);
  return HEADER_BITS + eliasBits(d) + ways.ceilLg();
}

export class PoolContents {
  private elements = 0;
  /** Its lowest set bit is the lowest of any element. */
  private union = 0n;
  private readonly counts = new Map<bigint, number>();
  private commonest = 0;

  constructor(private readonly pool: Pool) {}

  /** Elements other than the commonest value. It never falls, so a limit on it can be applied as they come. */
  get rare(): number {
    return this.pool.tally ? this.elements - this.commonest : 0;
  }

  /** Whether no further value could change the cost, so that elements need only be counted. */
  get isSaturated(): boolean {
    return !this.pool.tally && this.union % 2n === 1n;
  }

  skip(bytes: number): void {
    this.elements += bytes / this.pool.width;
  }

  /** Whole little-endian elements. */
  add(bytes: Uint8Array): void {
    this.skip(bytes.length);
    if (this.pool.tally) this.tally(bytes);
    else this.unite(bytes);
  }

  bits(): bigint {
    const { union, pool } = this;
    const v = union === 0n ? 0n : BigInt(8 * pool.width - (bitLength(union & -union) - 1));
    return pool.tally ? talliedBits([...this.counts.values()], v) : HEADER_BITS + BigInt(this.elements) * v;
  }

  private elementAt(bytes: Uint8Array, start: number): bigint {
    let value = 0n;
    for (let at = start + this.pool.width - 1; at >= start; at--) value = (value << 8n) | BigInt(bytes[at]!);
    return value;
  }

  private unite(bytes: Uint8Array): void {
    const { width } = this.pool;
    const united = new Uint8Array(width);
    for (let lane = 0; lane < width; lane++) {
      let seen = 0;
      for (let at = lane; at < bytes.length; at += width) seen |= bytes[at]!;
      united[lane] = seen;
      // Only the lowest bit that is set matters.
      if (seen !== 0) break;
    }
    this.union |= this.elementAt(united, 0);
  }

  /** A run of equal elements is counted at once, so the commonest value costs little however often it comes. */
  private tally(bytes: Uint8Array): void {
    const { width } = this.pool;
    for (let start = 0; start < bytes.length; ) {
      let end = start + width;
      while (end < bytes.length && bytes[end] === bytes[end - width]) end++;
      const run = Math.floor((end - start) / width);
      const value = this.elementAt(bytes, start);
      const count = (this.counts.get(value) ?? 0) + run;
      this.counts.set(value, count);
      this.union |= value;
      this.commonest = Math.max(this.commonest, count);
      limit("poolValues", this.counts.size);
      start += run * width;
    }
  }
}
