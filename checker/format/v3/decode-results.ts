/** A test set's leaves and derivations. */
import { type Codec, type Codecs, int, list, nullable, oneOf, optional, record, refine, tagged } from "../codec.js";
import { count, decimal, literal, rational, text } from "../v1/values.js";
import { metric, names } from "./decode-plan.js";
import type { Curves, Derivation, Draws, Grouping, Interval, Leaf, LeafName, Result, Uncapped } from "./results.js";

const EVENTS = [
  "right",
  "wrong",
  "answer-is",
  "answer-is-not",
  "label-is",
  "label-is-not",
  "label-or-answer-is",
  "in-top-k",
  "within",
  "covered",
  "passed",
  "agreed",
] as const;

const pair = <T>(item: Codec<T>): Codec<readonly [T, T]> =>
  refine(list(item), "a list of 2", ({ length }) => length === 2) as Codec<readonly [T, T]>;

const signed = refine(rational, "a decimal number in a string", (value) => !value.includes("/"));
const plain = refine(signed, "a decimal number with no exponent", (value) => !value.includes("e"));

const name = record<LeafName>({
  value: oneOf(...EVENTS, "brier", "absolute-error", "squared-error", "grade", "misranked", "calibration"),
  given: optional(oneOf(...EVENTS)),
  class: optional(int),
  k: optional(int),
  absolute: optional(literal),
  relative: optional(literal),
  grade: optional(text),
  of: optional(oneOf("champion", "difference", "differs", "wins")),
  weighted: optional(oneOf("value", "complement")),
  group: optional(pair(int)),
});

const named = { name, kind: text };
const draws: Codecs<Draws> = { count, copies: count };
const uncapped = record<Uncapped>({ measured: signed, over: count, championOver: optional(count) });

export const leaf = tagged<Leaf>("kind", "a known kind of leaf", {
  rate: record({ ...named, ...draws, ones: count }),
  mean: record({ ...named, ...draws, mean: decimal, variance: decimal, uncapped: optional(uncapped) }),
  unbounded: record({ ...named, count, measured: signed }),
  ranking: record({
    ...named,
    positives: record(draws),
    negatives: record(draws),
    mean: decimal,
    squares: decimal,
    products: signed,
  }),
  calibration: record({ ...named, ...draws, error: decimal, brier: decimal }),
});

export const grouping = record<Grouping>({
  by: names,
  groups: list(record({ values: names, rows: count, units: optional(count) })),
  unnamed: count,
});

/** The limit on nesting bounds its depth. */
const derivation: Codec<Derivation> = record<Derivation>({
  rule: text,
  bound: nullable(plain),
  premises: list((premise) => derivation(premise)),
});

const interval = record<Interval>({ lower: derivation, upper: derivation });

export const result = record<Result>({ metric, interval: optional(interval), groups: optional(list(interval)) });

export const curves = record<Curves>({
  class: int,
  roc: list(pair(count), 90),
  calibration: list(record({ bin: int, rows: count, positives: count, probability: decimal }), 10),
});
