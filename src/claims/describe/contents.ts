/** What some elements would cost as a pool, alone or with others. */
import type { Pool } from "../../../checker/format/index.js";
import { limits } from "../../../checker/kernel/index.js";
import { lgFactorial, plainBits, tallyBits } from "./costs.js";

export type Element = number | bigint;

export interface Tally {
  counts: Map<Element, number>;
  commonest: number;
  /** The sum of lg nᵢ! over the counts. */
  repeats: number;
}

export interface Contents {
  width: Pool["width"];
  elements: number;
  /** The bits of an element, less the trailing zeros that all share. */
  v: number;
  /** Absent past the checker's limits. */
  tally?: Tally;
}

export function elementsOf(bytes: Uint8Array, width: Pool["width"]): ArrayLike<Element> {
  if (width === 1) return bytes;
  const { buffer } = new Uint8Array(bytes);
  return width === 2 ? new Uint16Array(buffer) : width === 4 ? new Int32Array(buffer) : new BigInt64Array(buffer);
}

function significantBits(bytes: Uint8Array, width: number, known: number): number {
  for (let lane = 0; 8 * (width - lane) > known; lane++) {
    let seen = 0;
    for (let at = lane; at < bytes.length; at += width) seen |= bytes[at]!;
    if (seen !== 0) return Math.max(known, 8 * (width - lane) - (31 - Math.clz32(seen & -seen)));
  }
  return known;
}

const fits = (elements: number, distinct: number, commonest: number): boolean =>
  distinct <= limits.poolValues && elements - commonest <= limits.rareElements;

/** It stops reading once nothing further could change the cost. `length` is that of all the chunks. */
export function contentsOf(chunks: Iterable<Uint8Array>, length: number, width: Pool["width"]): Contents {
  let counts: Tally["counts"] | undefined = new Map();
  let [v, seen, commonest] = [0, 0, 0];
  for (const bytes of chunks) {
    v = significantBits(bytes, width, v);
    const elements = counts ? elementsOf(bytes, width) : [];
    for (let start = 0, end = 1; counts && start < elements.length; start = end++) {
      const value = elements[start]!;
      while (end < elements.length && elements[end] === value) end++;
      const count: number = (counts.get(value) ?? 0) + end - start;
      counts.set(value, count);
      seen += end - start;
      commonest = Math.max(commonest, count);
      if (!fits(seen, counts.size, commonest)) counts = undefined;
    }
    if (!counts && v === 8 * width) break;
  }
  let repeats = 0;
  for (const count of counts?.values() ?? []) repeats += lgFactorial(count);
  return { width, elements: length / width, v, tally: counts && { counts, commonest, repeats } };
}

/** The bits that tallying saves, which may be negative. */
export const savingOf = ({ elements, v, tally }: Contents): number =>
  tally ? plainBits(elements, v) - tallyBits(elements, tally.counts.size, v, tally.repeats) : -Infinity;

export const bitsOf = (contents: Contents): number =>
  plainBits(contents.elements, contents.v) - Math.max(0, savingOf(contents));

/** Of two tallies together, in time that follows the smaller. */
function overlay(a: Tally, b: Tally): Omit<Tally, "counts"> & { distinct: number } {
  const [fewer, more] = a.counts.size < b.counts.size ? [a, b] : [b, a];
  let { commonest, repeats } = more;
  let distinct = more.counts.size;
  for (const [value, count] of fewer.counts) {
    const before = more.counts.get(value) ?? 0;
    if (before === 0) distinct++;
    repeats += lgFactorial(before + count) - lgFactorial(before);
    commonest = Math.max(commonest, before + count);
  }
  return { distinct, commonest, repeats };
}

/** Of one pool for both, which have one width. */
export function joinedBits(a: Contents, b: Contents): number {
  const [elements, v] = [a.elements + b.elements, Math.max(a.v, b.v)];
  const both = a.tally && b.tally && overlay(a.tally, b.tally);
  if (!both || !fits(elements, both.distinct, both.commonest)) return plainBits(elements, v);
  return Math.min(plainBits(elements, v), tallyBits(elements, both.distinct, v, both.repeats));
}

export function joined(a: Contents, b: Contents): Contents {
  const plain = { width: a.width, elements: a.elements + b.elements, v: Math.max(a.v, b.v) };
  const both = a.tally && b.tally && overlay(a.tally, b.tally);
  if (!both || !fits(plain.elements, both.distinct, both.commonest)) return plain;
  const counts = new Map(a.tally!.counts);
  for (const [value, count] of b.tally!.counts) counts.set(value, (counts.get(value) ?? 0) + count);
  return { ...plain, tally: { counts, commonest: both.commonest, repeats: both.repeats } };
}
