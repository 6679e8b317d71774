/** Each claim is one comparison with what replay gives (docs/format.md, "The claims"). */
import type { Analysis, Fraction } from "./analysis.js";
import { parseProbability } from "./bounds.js";
import { fraction, isLess, parseInteger, parseRational } from "./exact.js";
import type { Claims, Predicate, Stages } from "../format/v1/types.js";
import { located, refuse } from "../base/rejection.js";
import { analyse } from "./replay.js";
import { nameOf } from "./scopes.js";
import { holdsNamed } from "./structure.js";

type Check = (claims: Claims, analysis: Analysis) => void;

function demandEqual(stated: string, replayed: string | bigint): void {
  if (stated !== `${replayed}`) refuse(`it is ${stated}, and replay gives ${replayed}`);
}

function demandGap(gap: Fraction, most: string, m: string): void {
  if (isLess(parseRational(most), gap)) refuse(`the gap at ${m} examples is not shown to be at most ${most}`);
}

/** A claim over the reals may be null, and then claims nothing. */
function isMade(value: string | null, stages: Stages): value is string {
  if (value === null && stages.length > 0) refuse("a null claim must have no stages");
  return value !== null;
}

const CHECKS: Record<string, Check> = {
  structure({ structure }, analysis) {
    if (!holdsNamed(structure, analysis.structure)) refuse(`${structure} doesn't contain ${analysis.structure}`);
  },
  parameters: ({ parameters }, analysis) => demandEqual(parameters, analysis.parameters),
  bits: ({ bits }, analysis) => demandEqual(bits, analysis.bits),
  conditions({ conditions }, analysis) {
    const listed = new Set(conditions);
    const missing = analysis.conditions.find(({ kind }) => !listed.has(kind));
    if (missing) refuse(`the condition "${missing.kind}", at ${missing.at}, is not listed`);
  },
  epsilon: ({ epsilon }) => parseProbability(epsilon),
  delta: ({ delta }) => parseProbability(delta),
  "dimension.kind": ({ dimension }, analysis) => demandEqual(dimension.kind, analysis.dimensionKind),
  "dimension.bound"({ dimension: { bound, stages } }, analysis) {
    if (!isMade(bound, stages)) return;
    const m = parseInteger(bound) + 1n;
    if (!isLess(analysis.growth(m, stages), fraction(m))) refuse(`H(K + 1) < K + 1 doesn't hold for K = ${bound}`);
  },
  "samples.real"({ samples: { real, stages }, epsilon, delta }, analysis) {
    if (isMade(real, stages)) demandGap(analysis.realGap(parseInteger(real), stages, delta), epsilon, real);
  },
  "samples.stored"({ samples: { stored }, epsilon, delta }, analysis) {
    demandGap(analysis.storedGap(parseInteger(stored), delta), epsilon, stored);
  },
  "gap.real"({ gap, delta }, analysis) {
    if (!gap || !isMade(gap.real, gap.stages)) return;
    demandGap(analysis.realGap(parseInteger(gap.samples), gap.stages, delta), gap.real, gap.samples);
  },
  "gap.stored"({ gap, delta }, analysis) {
    if (gap) demandGap(analysis.storedGap(parseInteger(gap.samples), delta), gap.stored, gap.samples);
  },
  holdout({ holdout, delta }, analysis) {
    if (!holdout || analysis.holdoutHolds(parseInteger(holdout.samples), holdout.loss, holdout.bound, delta)) return;
    refuse(`a mean loss of ${holdout.loss} on ${holdout.samples} examples doesn't prove the bound ${holdout.bound}`);
  },
};

function checkNamedAxes(predicate: Predicate): void {
  const dims = new Map(Object.entries(predicate.import.options.dims));
  for (const step of predicate.derivation) {
    if (step.op !== "input") continue;
    step.axes?.forEach((name, axis) => {
      if (name === null || dims.get(name) === step.shape[axis]) return;
      refuse(`the axis "${name}" has length ${step.shape[axis]}, and import.options.dims doesn't say so`, nameOf(step));
    });
  }
}

/** Replays a decoded predicate and checks all that it claims. Throws a `Rejection` at the first thing that fails. */
export function checkPredicate(predicate: Predicate): Analysis {
  const analysis = analyse(predicate);
  checkNamedAxes(predicate);
  for (const [name, check] of Object.entries(CHECKS)) {
    located(`claims.${name}`, `the claim ${name}`, () => check(predicate.claims, analysis));
  }
  return analysis;
}
