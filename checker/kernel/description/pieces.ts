/** All that can be checked of a description without the bytes: that its pieces fit, and what they cost. */
import { refuse } from "../../base/rejection.js";
import type { Description, Pool, Subject } from "../../format/types.js";
import { eliasBits } from "../evidence/bits.js";
import { ceilLg, parseInteger } from "../exact.js";
import { limit } from "../limits.js";
import { type Entry, entriesOf, lengthOf } from "./text.js";

/** `length` bytes at `at` in the source, which is the reference's text and then the model's. */
export type Span = { at: number; length: number } & ({ from: number } | { pool: number });

/** What is left to check on the bytes: that each copy is equal, and that the pools cost at most `poolBits`. */
export interface Layout {
  reference: readonly Entry[];
  model: readonly Entry[];
  pools: readonly Pool[];
  spans: readonly Span[];
  /** The stated bits, less those of the counts and pieces. */
  poolBits: bigint;
  statedBits: bigint;
}

const entriesIn = (files: readonly Subject[]): Entry[] =>
  entriesOf(files.map(({ name, annotations }) => ({ name, size: parseInteger(annotations.size) })));

export function layOut(
  { reference: files, bits: stated, pools, pieces }: Description,
  subjects: readonly Subject[],
): Layout {
  const [reference, model] = [entriesIn(files), entriesIn(subjects)];
  const start = lengthOf(reference);
  const end = start + lengthOf(model);
  limit("describedBytes", Number(end));
  const unused = new Set(pools.keys());
  let [at, shift] = [start, 0n];
  let bits = eliasBits(BigInt(pools.length + 1)) + eliasBits(BigInt(Math.max(pieces.length, 1)));

  const spans = pieces.map((piece, index): Span => {
    const count = parseInteger("pool" in piece ? piece.count : piece.length);
    if (count < 1n) refuse(`piece ${index} is empty`);
    const here = at;
    if ("pool" in piece) {
      const { width } = pools[piece.pool] ?? refuse(`piece ${index} names no pool`);
      unused.delete(piece.pool);
      bits += 1n + eliasBits(count) + ceilLg(BigInt(pools.length));
      at += count * BigInt(width);
      return { at: Number(here), length: Number(at - here), pool: piece.pool };
    }
    const from = parseInteger(piece.from);
    if (from >= here) refuse(`piece ${index} copies from ${from}, which a decoder doesn't have yet`);
    const offset = from - (here - start);
    bits += 2n + eliasBits(count) + (offset === shift ? 0n : ceilLg(here));
    [at, shift] = [here + count, offset];
    return { at: Number(here), length: Number(count), from: Number(from) };
  });

  if (at !== end) refuse(`its pieces hold ${at - start} bytes, and the model's text has ${end - start}`);
  if (unused.size > 0) refuse(`pool ${[...unused][0]} is empty`);
  const statedBits = parseInteger(stated);
  if (statedBits < bits) refuse(`it states ${stated} bits, and its pieces alone cost ${bits}`);
  return { reference, model, pools, spans, poolBits: statedBits - bits, statedBits };
}
