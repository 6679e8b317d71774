/** Version 3's program and claims, as in "Analytic steps" in docs/reference/format-v3.md. */
import { boolean, type Codec, type Codecs, int, list, nullable, oneOf, optional, record, refine } from "../codec.js";
import { CONDITION_KINDS, predicateFields as version1 } from "../v1/decode.js";
import { innerStep, topLevelStep } from "../v1/steps.js";
import type { Conclusion } from "../v1/types.js";
import {
  count,
  decimal,
  id,
  integer,
  ints,
  literal,
  range,
  rational,
  reference,
  shape,
  structure,
  text,
} from "../v1/values.js";
import type { Claims, Definition, Fields, Predicate, Step } from "./program.js";

const series: Codecs<Fields["series"]> = {
  centre: rational,
  first: int,
  stride: int,
  initial: rational,
  p: list(integer),
  q: list(integer),
  reach: literal,
  terms: int,
};

const analytic: Codecs<Fields["analytic"]> = {
  name: refine(text, "a name that is not empty", (name) => name !== ""),
  domain: list(range),
};

/** One of the two new steps, or else one of version 1's. */
function stepWith(older: Codec<Step>, further: Record<string, Codec<unknown>>): Codec<Step> {
  const common = { id, rule: text, op: text, premises: list(reference), label: optional(text), ...further };
  const newer = new Map<unknown, Codec<unknown>>([
    ["series", record({ ...common, ...series })],
    ["analytic", record({ ...common, ...analytic })],
  ]);
  return (value) => (newer.get((value as { op?: unknown } | null)?.op) ?? older)(value) as Step;
}

const conclusion = record<Conclusion>({ shape, range, finite: boolean, structure, degree: nullable(count) });

const claims = record<Claims>({
  structure,
  parameters: count,
  bits: count,
  conditions: list(oneOf(...CONDITION_KINDS, "analytic")),
  epsilon: decimal,
  delta: decimal,
  dimension: record({ kind: oneOf("vc", "graph", "pseudo"), bound: nullable(count), stages: ints }),
  samples: record({ real: nullable(count), stages: ints, stored: count }),
  gap: optional(record({ samples: count, real: nullable(decimal), stages: ints, stored: decimal })),
  holdout: optional(record({ samples: count, loss: decimal, bound: decimal })),
});

export const predicateFields: Codecs<Predicate> = {
  ...version1,
  definitions: list(
    record<Definition>({
      name: text,
      premises: list(id),
      steps: list(stepWith(innerStep, {})),
      results: list(reference),
    }),
  ),
  derivation: list(stepWith(topLevelStep, { conclusions: optional(list(conclusion)) })),
  claims,
};
