/** Version 3's vectors for the steps `series` and `analytic`. Each adds one such step to the half-planes. */
import type { Vector } from "./cases.js";
import { measured } from "./evidence.js";
import { halfPlanes, signed } from "./sample.js";

/** J₀, whose terms at 1 fall from the start. */
const BESSEL = { op: "series", centre: "0", first: 0, stride: 2, initial: "1", p: ["-1"], q: ["4", "4", "1"] };
/** Σ (u/2)ⁿ, of radius 2. */
const GEOMETRIC = { ...BESSEL, stride: 1, p: ["1"], q: ["2"] };
const DECLARED = { op: "analytic", name: "Γ(2 + u)", domain: ["[-1, 1]"] };

const NO_NUMBER = {
  dimension: { kind: "vc", bound: null, stages: [] },
  samples: { real: null, stages: [], stored: "14047" },
};

interface Variant {
  /** The step reads the input, and the half-planes then read it. Otherwise it reads their score. */
  onInput?: boolean;
  input?: string;
  conclusion?: object;
  claims?: object;
  version?: 1 | 2 | 3;
}

/** With every leaf in [−¼, ¼], the score lies within [−1, 1]. */
function using(fields: { op: string }, { onInput, input, conclusion, claims, version = 3 }: Variant = {}): string {
  const statement = version === 2 ? measured() : halfPlanes();
  const { predicate } = statement;
  const steps: Record<string, unknown>[] = predicate.derivation.map((step) => ({
    ...step,
    ...(step.rule === "leaf" && { range: (step.id === "x" && input) || "[-0.25, 0.25]" }),
    conclusions: step.conclusions!.map((stated) => ({ ...stated, structure: "R_an" })),
  }));
  const facts = onInput ? { shape: [1, 2], degree: "0" } : { shape: [1, 1], degree: null };
  const added = {
    id: "f",
    rule: "restricted-analytic",
    premises: [onInput ? "x" : "score"],
    ...(fields.op === "series" && { reach: "1", terms: 8 }),
    ...fields,
    conclusions: [{ range: "(-inf, inf)", finite: false, structure: "R_an", ...facts, ...conclusion }],
  };
  if (onInput) Object.assign(steps.find(({ id }) => id === "xw")!, { premises: ["f", "w"] });
  // The older versions list no condition that their decoders don't know, so that only the step can be at fault.
  const conditions = fields.op === "analytic" && version === 3 ? ["analytic", "range"] : ["range"];
  Object.assign(predicate, {
    derivation: steps.toSpliced(onInput ? 1 : steps.length, 0, added),
    outputs: [{ name: "score", step: onInput ? "score" : "f" }],
    claims: { ...predicate.claims, structure: "R_an", conditions, ...(!onInput && NO_NUMBER), ...claims },
  });
  return `${JSON.stringify(signed(Object.assign(statement, { predicateType: `urn:tamecert:certificate:v${version}` })))}\n`;
}

const changed = (step: { op: string }, fields: object): string => using({ ...step, ...fields });
const WITH_NUMBER = { claims: { dimension: halfPlanes().predicate.claims.dimension } };
const NEW_STEP = "statement.predicate.derivation[5].op";

const accepted: Record<string, string> = {
  series: using(BESSEL, { conclusion: { range: "[0.73, 1.27]" } }),
  "series-of-the-input": using(BESSEL, { onInput: true }),
  "series-inside-its-radius": changed(GEOMETRIC, { reach: "1.9999999999999998" }),
  "series-that-ends": changed(GEOMETRIC, { p: ["-9", "0", "1"], q: ["-5", "1"], reach: "1000" }),
  declared: using(DECLARED),
  "declared-of-the-input": using(DECLARED, { onInput: true }),
};

/** Each with where it is at fault. */
const forged: Record<string, [content: string, at: string]> = {
  "series-of-any-real": [using(BESSEL, { input: "(-inf, inf)" }), "f"],
  "series-past-its-reach": [changed(BESSEL, { reach: "0.25" }), "f"],
  "series-at-its-radius": [changed(GEOMETRIC, { reach: "2" }), "f"],
  "series-of-radius-zero": [changed(GEOMETRIC, { p: ["1", "1"], q: ["1000"] }), "f"],
  "series-with-an-early-pole": [changed(GEOMETRIC, { q: ["-3", "1"] }), "f"],
  "series-with-a-late-pole": [changed(GEOMETRIC, { q: ["-1000000", "1"] }), "f"],
  "series-whose-tail-still-grows": [changed(BESSEL, { reach: "50" }), "f"],
  "series-range-understated": [using(BESSEL, { conclusion: { range: "[0.73, 1.26]" } }), "f"],
  "series-degree-stated": [using(BESSEL, { conclusion: { degree: "1000" } }), "f"],
  "series-with-a-number": [using(BESSEL, WITH_NUMBER), "claims.dimension.bound"],
  "series-structure-understated": [using(BESSEL, { claims: { structure: "R_Pfaff" } }), "claims.structure"],
  "series-in-version-1": [using(BESSEL, { version: 1 }), NEW_STEP],
  "series-in-version-2": [using(BESSEL, { version: 2 }), NEW_STEP],
  "declared-of-any-real": [using({ ...DECLARED, ...{ domain: ["(-inf, inf)"] } }, { input: "(-inf, inf)" }), "f"],
  "declared-on-an-open-domain": [changed(DECLARED, { domain: ["(-1, 1]"] }), "f"],
  "declared-outside-its-domain": [changed(DECLARED, { domain: ["[0, 1]"] }), "f"],
  "declared-with-a-range": [using(DECLARED, { conclusion: { range: "[-1e+300, 1e+300]" } }), "f"],
  "declared-with-a-number": [using(DECLARED, WITH_NUMBER), "claims.dimension.bound"],
  "declared-and-not-listed": [using(DECLARED, { claims: { conditions: ["range"] } }), "claims.conditions"],
  "declared-in-version-1": [using(DECLARED, { version: 1 }), NEW_STEP],
  "declared-in-version-2": [using(DECLARED, { version: 2 }), NEW_STEP],
};

const allow = ["range", "analytic"];

export const analyticVectors: Vector[] = [
  ...Object.entries(accepted).map(([name, content]) => ({
    name,
    content,
    allow: name.startsWith("series") ? ["range"] : allow,
  })),
  ...Object.entries(forged).map(([name, [content, at]]) => ({ name, content, at, allow, code: "proof" })),
  { name: "declared-not-allowed", content: using(DECLARED), allow: ["range"], code: "condition" },
  { name: "series-of-too-many-terms", content: changed(BESSEL, { terms: 65_537 }), allow, code: "limit" },
];
