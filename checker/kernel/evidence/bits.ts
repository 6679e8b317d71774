/** Lengths of prefix codes (docs/reference/guarantees.md). */
import canonicalize from "canonicalize";
import type { Reading } from "../../format/types.js";
import { bitLength } from "../exact.js";

/** ⌜n⌝, the length of Elias's delta code for n ≥ 1. */
export function eliasBits(n: bigint): bigint {
  const digits = bitLength(n);
  return BigInt(digits + 2 * (bitLength(BigInt(digits)) - 1));
}

/** r: the reading's RFC 8785 form without its braces, after its length. */
export function readingBits(reading: Reading): bigint {
  const n = BigInt(new TextEncoder().encode(canonicalize(reading)!).length - 2);
  return eliasBits(n + 1n) + 8n * n;
}
