/** The fields of each step, as in "Steps" in docs/reference/format.md. */

import {
  boolean,
  type Codec,
  type Codecs,
  int,
  list,
  nullable,
  oneOf,
  optional,
  record,
  refine,
  tagged,
} from "../codec.js";
import type { Conclusion, Fields, Link, Op, Step } from "./types.js";
import {
  count,
  id,
  integer,
  ints,
  literal,
  range,
  rational,
  reference,
  sha256,
  shape,
  structure,
  text,
  type,
} from "./values.js";

const term: Codec<readonly string[]> = (value) => {
  const parts = list(text)(value);
  rational(parts[0]);
  return parts;
};
const polynomial = list(term);
const pair = refine(list(rational), "two rational numbers", (ends) => ends.length === 2);
const anyLink = { form: text, name: text, a: polynomial };

const link = tagged<Link>("form", "a known form of link", {
  linear: record({ ...anyLink, b: polynomial, initial: text }),
  trapped: record({ ...anyLink, p: list(rational), between: pair, initial: text }),
  reciprocal: record(anyLink),
});

const ownFields: { [O in Op]: Codecs<Fields[O]> } = {
  input: { name: text, type, shape, axes: optional(list(nullable(text))), range: optional(range) },
  parameter: { name: text, type, shape, range: optional(range) },
  constant: { shape, values: list(literal) },
  frozen: { name: text, shape, range, sha256: optional(sha256) },
  iota: { length: int },
  reshape: { shape },
  transpose: { axes: ints },
  slice: { start: ints, stride: ints, shape },
  broadcast: { shape },
  windows: { axis: int, length: int, stride: int, dilation: int },
  gather: { axis: int },
  concatenate: { axis: int },
  add: {},
  subtract: {},
  negate: {},
  multiply: {},
  power: { exponent: int },
  sum: { axes: ints },
  mean: { axes: ints },
  cumsum: { axis: int },
  contract: {},
  "scatter-add": { length: int },
  step: {},
  max: {},
  min: {},
  abs: {},
  positive: {},
  select: {},
  "reduce-max": { axis: int },
  argmax: { axis: int },
  ranks: { axis: int },
  floor: { low: optional(integer), high: optional(integer) },
  reciprocal: {},
  rsqrt: {},
  exp: {},
  log: {},
  sin: { k: optional(count) },
  cos: { k: optional(count) },
  chain: { reals: list(record({ name: text, low: rational, high: rational })), links: list(link), result: polynomial },
  call: { definition: text },
  "fixed-point": { definition: text, shape },
  reparameterise: {},
  route: {
    name: text,
    numeric: int,
    categories: ints,
    comparison: oneOf("<", "<="),
    threshold: type,
    trees: int,
    depth: optional(int),
    splits: optional(int),
    scaler: optional(record({ size: int, type })),
  },
};

function stepWith(further: Record<string, Codec<unknown>>): Codec<Step> {
  const common = { id, rule: text, op: text, premises: list(reference), label: optional(text), ...further };
  const cases = Object.entries(ownFields).map(([op, own]) => [op, record({ ...common, ...own })]);
  return tagged("op", "a known step", Object.fromEntries(cases));
}

export const conclusion = record<Conclusion>({ shape, range, finite: boolean, structure, degree: nullable(count) });

export const topLevelStep = stepWith({ conclusions: optional(list(conclusion)) });
export const innerStep = stepWith({});
