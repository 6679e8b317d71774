/** Version 3's program and claims, as in "Analytic steps" in docs/reference/format-v3.md. */
import { type Codec, type Codecs, int, list, oneOf, optional, record, refine } from "../codec.js";
import { CONDITION_KINDS, claimFields, predicateFields as version1 } from "../v1/decode.js";
import { conclusion, innerStep, topLevelStep } from "../v1/steps.js";
import { id, integer, literal, range, rational, reference, text } from "../v1/values.js";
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

const claims = record<Claims>({ ...claimFields, conditions: list(oneOf(...CONDITION_KINDS, "analytic")) });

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
