import { Rejection } from "./rejection.js";

/** What bounds a check's time and memory (docs/format.md, "Limits"). Each is the most that is allowed. */
export const LIMITS = {
  // Held by the decoder.
  fileBytes: 33_554_432,
  nesting: 32,
  jsonValues: 3_000_000,
  /** Characters in any string of the statement. The longest is a degree. */
  stringLength: 4096,

  // Held by the kernel.
  expandedSteps: 500_000,
  work: 6_000_000,
  callDepth: 64,
  rank: 32,
  tensorSize: 1e30,
  degreeBits: 8192,
  /** Characters in a count, integer, decimal or rational, other than a stated degree. */
  numberLength: 200,
  decimalExponent: 400,
  /** Coefficients in the p of a trapped link. */
  trapLength: 16,
  routings: 10_000,
  treeDepth: 256,
  categories: 1_048_576,
  stages: 20_000,
} as const;

export function limit(name: keyof typeof LIMITS, value: number): void {
  if (value > LIMITS[name]) throw new Rejection("limit", `the limit ${name} is ${LIMITS[name]}, and this needs more`);
}
