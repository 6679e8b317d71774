import { Rejection } from "../base/rejection.js";

/** What bounds the time and memory of replay (docs/reference/format.md, "Limits"). Each is the most that is allowed. */
export const limits = {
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
  /** Of a series: the coefficients of its P or its Q, its first index, its stride, and the terms before its tail. */
  ratioLength: 16,
  firstIndex: 1024,
  seriesStride: 16,
  seriesTerms: 65_536,
  routings: 10_000,
  treeDepth: 256,
  categories: 1_048_576,
  stages: 20_000,
  examples: 1e15,
  /** Terms of all the binomial tails in one statement's guarantees on a loss, and in its results. */
  tailTerms: 4_000_000,
  resultTerms: 400_000_000,
  /** In one plan. */
  metrics: 1024,
  /** Named groups by one list of columns, or groups that one metric lists. */
  groups: 4096,
  classes: 65_536,
  /** Steps in the derivations of all results. */
  derivationSteps: 100_000,
  /** Of the reference's text and the model's together, so that every position is an exact number. */
  describedBytes: 1e15,
  /** Distinct values in one tallied pool. */
  poolValues: 65_536,
  /** Elements of all tallied pools, other than each one's commonest value. */
  rareElements: 1_048_576,
} as const;

export function limit(name: keyof typeof limits, value: number): void {
  if (value > limits[name]) throw new Rejection("limit", `the limit ${name} is ${limits[name]}, and this needs more`);
}
