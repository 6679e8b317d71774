/** What a region's bytes would cost if they were pooled, which is what a copy of them saves. */
import { limits } from "../../../checker/kernel/index.js";
import { contentsOf, type Element, elementsOf, savingOf } from "./contents.js";
import type { Region } from "./regions.js";
import type { Stretch, Text } from "./text.js";

export type Price = (stretch: Stretch) => number;

const SAMPLES = 16;
const SAMPLE_BYTES = 2 ** 12;
/** A longer stretch is priced by this many of its first bytes. */
const PRICED_BYTES = 256;
/** About what a byte of a config or a graph costs in a pool that is too small to learn from. */
const TEXT_BITS = 6;
const LEAST_TEXT_BYTES = 2 ** 10;

function sampleOf(text: Text, { at, length }: Region): Uint8Array {
  if (length <= SAMPLES * SAMPLE_BYTES) return text.read(at, length);
  const step = 8 * Math.floor(length / SAMPLES / 8);
  return Buffer.concat(Array.from({ length: SAMPLES }, (_, index) => text.read(at + index * step, SAMPLE_BYTES)));
}

export function priceIn(text: Text, region: Region): Price {
  const { width } = region;
  if (!region.isTensor && region.length < LEAST_TEXT_BYTES) return ({ length }) => length * TEXT_BITS;
  const sample = sampleOf(text, region);
  const contents = contentsOf([sample], sample.length, width);
  const { elements, v } = contents;
  const { counts, commonest } = contents.tally!;
  const scale = region.length / sample.length;
  const unique = [...counts.values()].filter((count) => count === 1).length;
  const isPastLimits = (elements - commonest) * scale > limits.rareElements || unique * scale > limits.poolValues;
  if (isPastLimits || savingOf(contents) <= 0) return ({ length }) => (length / width) * v;

  const bitsOf = (count: number): number => Math.min(v, Math.log2((elements + 1) / count) + v / (count * scale));
  const prices = new Map<Element, number>([...counts].map(([value, count]) => [value, bitsOf(count)]));
  return ({ at, length }) => {
    const bytes = new Uint8Array(Math.min(length, PRICED_BYTES));
    for (let index = 0; index < bytes.length; index++) bytes[index] = text.byteAt(at + index);
    const some = elementsOf(bytes, width);
    let bits = 0;
    for (let index = 0; index < some.length; index++) bits += prices.get(some[index]!) ?? v;
    return (bits * length) / bytes.length;
  };
}
