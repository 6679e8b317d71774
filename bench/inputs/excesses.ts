/** For each of the checker's limits, a certificate just past it. */

import type { Evidence } from "../../checker/format/index.js";
import type { inputLimits } from "../../checker/format/limits.js";
import type { limits } from "../../checker/kernel/index.js";
import { type Change, changed, description, test } from "../../scripts/vectors/evidence.js";
import { release } from "../../scripts/vectors/planned.js";
import { halfPlanes, unbounded } from "../../scripts/vectors/sample.js";
import { ruleOf } from "../../src/program/standard.js";

/**
 * The two limits on a pool's contents need the model's files, and are measured with the descriptions. Those on the results'
 * steps and terms are reached only by a valid certificate of that size.
 */
type Limit = Exclude<
  keyof typeof limits | keyof typeof inputLimits,
  "poolValues" | "rareElements" | "derivationSteps" | "resultTerms"
>;
export type Op = Parameters<typeof ruleOf>[0];

export const list = <T>(length: number, item: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => item(index));

export const step = (id: string, op: Op, premises: string[], fields: object = {}): object => ({
  id,
  rule: ruleOf(op),
  op,
  premises,
  ...fields,
});

export const stated = (id: string, op: Op, premises: string[], fields: object, shape = [1]): object =>
  step(id, op, premises, {
    ...fields,
    conclusions: [{ ...unbounded(shape, "0")[0], structure: "P(R_an)", degree: null }],
  });

const leaf = (op: Op, shape = [1], type = "float32"): object => stated("u", op, [], { name: "u", type, shape }, shape);

export function certificate(predicate: object, statement: object = {}, signatures: object[] = []): string {
  const valid = halfPlanes();
  return JSON.stringify({
    statement: { ...valid, predicate: { ...valid.predicate, ...predicate }, ...statement },
    signatures,
  });
}

export const withSteps = (steps: object[], definitions: object[] = []): string =>
  certificate({ definitions, derivation: [...halfPlanes().predicate.derivation, ...steps] });

const withClaims = (claims: object): string => certificate({ claims: { ...halfPlanes().predicate.claims, ...claims } });

/** Definitions that each call the one before `calls` times, around a step that negates. */
function nestedCalls(depth: number, calls: number, shape = [1]): string {
  const body = (level: number): object[] =>
    level === 0
      ? [step("s1", "negate", ["s0"])]
      : list(calls, (n) => step(`s${n + 1}`, "call", [`s${n}`], { definition: `d${level - 1}` }));
  const definitions = list(depth, (level) => {
    const steps = body(level);
    return { name: `d${level}`, premises: ["s0"], steps, results: [`s${steps.length}`] };
  });
  return withSteps(
    [leaf("input", shape), stated("v", "call", ["u"], { definition: `d${depth - 1}` }, shape)],
    definitions,
  );
}

function withRoutings(count: number, fields: object): string {
  const plain = { numeric: 1, categories: [], comparison: "<", threshold: "float32", trees: 1, depth: 1 };
  const routings = list(count, (n) => stated(`r${n}`, "route", ["u"], { name: `r${n}`, ...plain, ...fields }));
  return withSteps([leaf("input"), ...routings]);
}

function withPowers(count: number): string {
  const powers = list(count, (n) => stated(`p${n}`, "power", [n === 0 ? "u" : `p${n - 1}`], { exponent: 64 }));
  return withSteps([leaf("parameter"), ...powers]);
}

function withTrap(length: number): string {
  const link = { name: "f", form: "trapped", a: [], p: list(length, () => "0"), between: ["0", "2"], initial: "1" };
  return withSteps([leaf("input"), stated("v", "chain", ["u"], { reals: [], links: [link], result: [] })]);
}

function withSeries(fields: object): string {
  const geometric = { centre: "0", first: 0, stride: 1, initial: "1", p: ["1"], q: ["2"], reach: "1", terms: 1 };
  const derivation = [{ ...leaf("input"), range: "[0, 1]" }, stated("v", "series", ["u"], { ...geometric, ...fields })];
  return certificate({ derivation }, { predicateType: "urn:tamecert:certificate:v3" });
}

export const withEvidence = (...changes: Change[]): string =>
  JSON.stringify({ statement: changed(...changes), signatures: [] });

function withPlanned(change: (evidence: Evidence) => void): string {
  const statement = release();
  change(statement.predicate.evidence!);
  return JSON.stringify({ statement, signatures: [] });
}

/** Each is given its limit's figure. Where there is a choice, it is the dearest way past that we know. */
export const EXCESSES: Record<Limit, (most: number) => string> = {
  bytes: (most) => certificate({}).padEnd(most + 1),
  nesting: (most) => `{"statement":${"[".repeat(most)}${"]".repeat(most)},"signatures":[]}`,
  values: (most) => withSteps(list(most, () => ({}))),
  keysInObject: (most) => certificate(Object.fromEntries(list(most, (n) => [`key${n}`, 0]))),
  text: (most) => withSteps([{ ...leaf("input"), label: "x".repeat(most + 1) }]),
  digits: (most) => withClaims({ bits: "9".repeat(most + 1) }),
  exponent: (most) => withClaims({ delta: `1e-${most + 1}` }),
  signatures: (most) =>
    certificate(
      {},
      {},
      list(most + 1, () => ({ keyid: "0".repeat(64), sig: `${"A".repeat(86)}==` })),
    ),
  subjects: (most) =>
    certificate({}, { subject: list(most + 1, (n) => ({ ...halfPlanes().subject[0], name: `${n}` })) }),
  expandedSteps: (most) => nestedCalls(Math.ceil(Math.log2(most)), 2),
  // Steps of the highest rank, whose work shows only as they are replayed.
  work: (most) =>
    nestedCalls(
      3,
      Math.ceil(Math.sqrt(most / 32)),
      list(32, () => 1),
    ),
  callDepth: (most) => nestedCalls(most + 1, 1),
  rank: (most) =>
    withSteps([
      leaf(
        "input",
        list(most + 1, () => 1),
      ),
    ]),
  tensorSize: (most) =>
    withSteps([
      leaf(
        "input",
        list(2, () => Math.round(2 * Math.sqrt(most))),
      ),
    ]),
  degreeBits: (most) => withPowers(Math.ceil(most / 6) + 1),
  numberLength: (most) => withSteps([leaf("input", [1], `choice:${"9".repeat(most + 1)}`)]),
  decimalExponent: (most) => withClaims({ delta: `1e-${most + 1}` }),
  trapLength: (most) => withTrap(most + 1),
  ratioLength: (most) => withSeries({ q: list(most + 1, () => "1") }),
  firstIndex: (most) => withSeries({ first: most + 1 }),
  seriesStride: (most) => withSeries({ stride: most + 1 }),
  seriesTerms: (most) => withSeries({ terms: most + 1 }),
  routings: (most) => withRoutings(most + 1, {}),
  treeDepth: (most) => withRoutings(1, { depth: most + 1 }),
  categories: (most) => withRoutings(1, { numeric: 0, categories: [most + 1] }),
  stages: (most) => withClaims({ dimension: { kind: "vc", bound: "15", stages: list(most + 1, (n) => n + 1) } }),
  parts: (most) => withEvidence(test({ parts: list(most + 1, () => ({})) })),
  confusedClasses: (most) => withEvidence(test({ confusion: { classes: list(most + 1, String), counts: [] } })),
  pieces: (most) => withEvidence(description({ pieces: list(most + 1, () => ({ pool: 0, count: "1" })) })),
  pools: (most) => withEvidence(description({ pools: list(most + 1, () => ({ width: 1, tally: false })) })),
  examples: (most) => withEvidence(test({ examples: String(2 * most) })),
  // At this size the bound is so near the least that the whole sum is needed to tell.
  tailTerms: () =>
    withEvidence(test({ examples: "1000000000000000", errors: "500000000000000", bound: "0.500000026008" })),
  metrics: (most) =>
    withPlanned(({ plan }) => Object.assign(plan, { metrics: list(most + 1, () => ({ metric: "accuracy" })) })),
  groups: (most) =>
    withPlanned(({ test }) =>
      Object.assign(test!.groupings[0]!, { groups: list(most + 1, (n) => ({ values: [String(n)], rows: "10" })) }),
    ),
  classes: (most) => withPlanned(({ test }) => Object.assign(test!, { classes: list(most + 1, String) })),
  describedBytes: (most) =>
    withEvidence((_, { subject }) => Object.assign(subject[0]!.annotations, { size: String(most) })),
};
