/** The types of inputs, parameters and thresholds (docs/reference/format.md, "Values"). */

import { refuse } from "../base/rejection.js";
import { ceilLg, parseInteger } from "./exact.js";
import { integers, type Range, REALS } from "./range.js";

export interface ValueType {
  bits: bigint;
  range: Range;
  /** How many values a discrete type has. A real type has none of this. */
  values?: bigint;
}

const real = (bits: bigint): ValueType => ({ bits, range: REALS });
const discrete = (first: bigint, values: bigint): ValueType => ({
  bits: ceilLg(values),
  range: integers(first, first + values - 1n),
  values,
});

const NAMED = new Map<string, ValueType>([
  ...[4n, 8n, 16n, 32n, 64n].map((bits) => [`float${bits}`, real(bits)] as const),
  ["bfloat16", real(16n)],
  ["bool", discrete(0n, 2n)],
  ...[2n, 4n, 8n, 16n, 32n, 64n].flatMap((bits) => [
    [`int${bits}`, discrete(-(1n << (bits - 1n)), 1n << bits)] as const,
    [`uint${bits}`, discrete(0n, 1n << bits)] as const,
  ]),
]);

export function valueType(name: string): ValueType {
  const choices = /^choice:([1-9][0-9]*)$/.exec(name);
  if (choices) return discrete(0n, parseInteger(choices[1]!));
  return NAMED.get(name) ?? refuse(`there is no type "${name}"`);
}
