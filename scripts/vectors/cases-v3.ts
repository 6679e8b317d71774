/** Version 3's test vectors: for each rule, one to accept and each end to reject; then one for each other check. */
import type { Derivation, Leaf, Metric, Plan } from "../../checker/index.js";
import { analyticVectors } from "./analytic.js";
import type { Vector } from "./cases.js";
import { measured } from "./evidence.js";
import { type Measuring, type Planned, planned, release, STUDIES, withProof } from "./planned.js";
import { type Editable, halfPlanes, signed } from "./sample.js";

type Evidence = Planned["predicate"]["evidence"];
type Test = NonNullable<Evidence["test"]>;
type Change = (test: Test, evidence: Evidence, statement: Planned) => unknown;

export const one =
  (metric: Metric, plan: Plan = {}, measuring: Measuring = {}) =>
  (): Planned =>
    planned({ ...plan, metrics: [metric] }, measuring);

const by = ["sex"];
const regression = { task: "regression" } as const;
const scale = { scale: "7" };
const recall = one({ metric: "recall" });
const brier = one({ metric: "brier" });
const auc = one({ metric: "auc" });
const calibration = one({ metric: "calibration-error" });
const mae = one({ metric: "mae" }, scale, regression);
const rmse = one({ metric: "rmse" }, scale, regression);
const unscaled = one({ metric: "mae" }, {}, regression);
const paired = one({ metric: "accuracy", versus: "champion" });
const atPrevalence = one({ metric: "precision", prevalence: "0.02" });
const bySex = one({ metric: "recall", by });
const gap = one({ metric: "recall", by, across: "gap" });

/** A statement whose one result uses the rule. */
export const RULE_EXAMPLES: Record<string, () => Planned> = {
  rate: recall,
  mean: brier,
  ranking: auc,
  calibration,
  unbounded: unscaled,
  range: one({ metric: "recall", by, groups: [["F"], ["X"]] }),
  complement: auc,
  signed: one({ metric: "brier", versus: "champion" }),
  "positive-part": gap,
  f1: one({ metric: "f1" }),
  root: rmse,
  times: atPrevalence,
  scale: mae,
  average: one({ metric: "balanced-accuracy" }),
  difference: one({ metric: "f1", versus: "champion" }),
  ratio: one({ metric: "selection-rate", by, across: "ratio" }),
  share: atPrevalence,
  least: bySex,
  greatest: one({ metric: "error", by }),
  paired,
};

/** Moves the first step of this rule inward, by 2·10⁻⁷ or from infinity, in the tree of one end. */
function narrowed(rule: string, end: "lower" | "upper"): Change {
  const stepsOf = (step: Editable<Derivation>): Editable<Derivation>[] => [step, ...step.premises.flatMap(stepsOf)];
  return ({ results }) => {
    const step = stepsOf(results[0]!.interval![end]).find((each) => each.rule === rule)!;
    // Under a complement, an upper end rests on a lower one.
    const isUpper = (end === "upper") !== (rule === "ranking");
    step.bound = (Number(step.bound ?? 5) + (isUpper ? -2e-7 : 2e-7)).toFixed(9);
  };
}

const set =
  (fields: object): Change =>
  (test) =>
    Object.assign(test, fields);
const leaf =
  (index: number, fields: object): Change =>
  (test) =>
    Object.assign(test.leaves[index]!, fields);
const plan =
  (fields: object): Change =>
  (_, evidence) =>
    Object.assign(evidence.plan, fields);
const upper =
  (fields: object): Change =>
  ({ results }) =>
    Object.assign(results[0]!.interval!.upper, fields);
const uncapped =
  (fields: object): Change =>
  ({ leaves }) =>
    Object.assign((leaves[0] as Extract<Leaf, { kind: "mean" }>).uncapped!, fields);
const shifted = (record: object, field: string, by: number): object =>
  Object.assign(record, { [field]: String(Number((record as Record<string, string>)[field]) + by) });
const shift =
  (index: number, field: string, amount: number): Change =>
  ({ leaves }) =>
    shifted(leaves[index]!, field, amount);

/** Adds version 2's training set, which says the same with no copies. */
export const trained: Change = (_, evidence) => {
  const { train } = measured().predicate.evidence;
  evidence.train = { ...train!, copies: train!.examples, cautions: [] };
};
const both =
  (...changes: Change[]): Change =>
  (...given) =>
    changes.map((change) => change(...given));
const provedRecall = (): Planned => withProof(recall());

const CURVES = {
  class: 1,
  roc: [
    ["0", "100"],
    ["280", "120"],
  ],
  calibration: [{ bin: 0, rows: "40", positives: "0", probability: "0.05" }],
};
const curves = (fields: object): Change => set({ curves: { ...CURVES, ...fields } });

type Forgery = [make: () => Planned, at: string, change: Change];

/** Each is rejected with the code `proof`, at this field of the evidence. */
export const FORGERIES: Record<string, Forgery> = {
  "another-rule": [recall, "test.results[0].interval.upper", upper({ rule: "mean" })],
  "premise-left-out": [
    bySex,
    "test.results[0].interval.upper",
    ({ results }) => results[0]!.interval!.upper.premises.pop(),
  ],
  "infinite-end-of-a-rate": [recall, "test.results[0].interval.upper", upper({ bound: null })],
  "failed-goal-shown-as-undecided": [
    one({ metric: "recall", atLeast: "0.99" }),
    "test.results[0].interval.upper",
    upper({ bound: "0.995" }),
  ],
  "group-at-the-whole-eta": [
    bySex,
    "test.results[0].interval.upper",
    ({ results: [result] }) =>
      Object.assign(result!.interval!.upper, { premises: result!.groups!.map((group) => group.upper) }),
  ],
  "tries-not-paid-for": [recall, "test.results[0].interval.lower", set({ tries: "2", bound: "1" })],
  "copies-not-paid-for": [
    recall,
    "test.results[0].interval.lower",
    both(set({ duplicates: "20", copies: "440", bound: "1" }), shift(0, "copies", 40)),
  ],
  "upper-end-below-a-measured-error": [
    one({ metric: "mae" }, { scale: "5" }, regression),
    "test.results[0].interval.upper",
    upper({ bound: "5" }),
  ],
  "interval-left-out": [recall, "test.results[0]", ({ results }) => Reflect.deleteProperty(results[0]!, "interval")],
  "group-interval-left-out": [bySex, "test.results[0]", ({ results }) => results[0]!.groups!.pop()],
  "result-left-out": [release, "test.results", ({ results }) => results.pop()],
  "goal-not-in-the-plan": [release, "test.results", (_, evidence) => Reflect.deleteProperty(evidence.plan, "metrics")],
  "metric-of-another-task": [
    mae,
    "test.results",
    ({ results }, evidence) =>
      Object.assign(evidence.plan, { metrics: [Object.assign(results[0]!.metric, { metric: "accuracy" })] }),
  ],
  "no-champion": [paired, "test.results", (test) => Reflect.deleteProperty(test, "champion")],
  "no-such-grouping": [bySex, "test.results", set({ groupings: [] })],
  "figures-from-scores-that-are-not-finite": [recall, "test.leaves", set({ notFinite: { rows: "1", first: "7" } })],
  "leaf-missing": [bySex, "test.leaves", ({ leaves }) => leaves.pop()],
  "leaf-repeated": [recall, "test.leaves", ({ leaves }) => leaves.push(leaves[0]!)],
  "leaf-unused": [recall, "test.leaves", ({ leaves }) => leaves.push({ ...leaves[0]!, name: { value: "agreed" } })],
  "more-ones-than-rows": [recall, "test.leaves[0]", leaf(0, { ones: "399" })],
  "rows-left-out-of-a-mean": [brier, "test.leaves[0]", leaf(0, { count: "399", copies: "399" })],
  "impossible-variance": [brier, "test.leaves[0]", leaf(0, { variance: "0.2" })],
  "impossible-ranking": [auc, "test.leaves[0]", leaf(0, { squares: "0" })],
  "impossible-calibration": [calibration, "test.leaves[0]", leaf(0, { brier: "0" })],
  "negative-mean-error": [unscaled, "test.leaves[0]", leaf(0, { measured: "-1" })],
  "wins-not-among-differences": [paired, "test.leaves[0]", shift(1, "ones", 1)],
  "uncapped-error-below-the-capped": [mae, "test.leaves[0]", uncapped({ measured: "1" })],
  "error-above-the-scale-hidden": [
    one({ metric: "mae" }, { scale: "5" }, regression),
    "test.leaves[0]",
    uncapped({ over: "0" }),
  ],
  "weights-above-their-maximum": [STUDIES.weights, "test.leaves[0]", leaf(1, { mean: "0.6" })],
  "leaf-against-the-confusion-matrix": [recall, "test.leaves", shift(0, "ones", 1)],
  "leaf-against-the-errors": [STUDIES.units, "test.leaves", shift(0, "mean", 0.001)],
  "leaf-against-its-part": [
    one({ metric: "error", by }, { by }),
    "test.leaves",
    both(shift(0, "ones", -1), shift(1, "ones", 1)),
  ],
  "leaf-against-the-residuals": [mae, "test.leaves", ({ residuals }) => shifted(residuals!, "mae", -1)],
  "groups-against-the-whole": [bySex, "test.leaves", shift(0, "ones", 5)],
  "group-against-its-part": [
    release,
    "test.leaves",
    ({ groupings: [grouping] }) => [shifted(grouping!.groups[0]!, "rows", 1), shifted(grouping!, "unnamed", -1)],
  ],
  "groups-do-not-add-up": [bySex, "test.groupings[0]", ({ groupings }) => shifted(groupings[0]!, "unnamed", 1)],
  "small-group-named": [
    bySex,
    "test.groupings[0]",
    ({ groupings: [grouping] }) =>
      Object.assign(grouping!, { unnamed: "0", groups: [...grouping!.groups, { values: ["X"], rows: "4" }] }),
  ],
  "small-part-named": [release, "test.parts[0]", ({ parts }) => Object.assign(parts[0]!, { value: "X" })],
  "planned-parts-left-out": [release, "test.parts", set({ parts: [] })],
  "duplicates-not-discounted": [recall, "test", set({ duplicates: "20" })],
  "confusion-against-the-errors": [recall, "test", (test) => shifted(test, "errors", -1)],
  "variance-left-out": [mae, "test", (test) => Reflect.deleteProperty(test, "variance")],
  "variance-not-paid-for": [mae, "test.bound", (test) => shifted(test, "variance", 0.01)],
  "another-label": [release, "test", set({ label: "z" })],
  "another-unit": [recall, "test", plan({ unit: "household" })],
  "fewer-tries-than-planned": [recall, "test", plan({ tries: 2 })],
  "small-step-in-a-curve": [
    recall,
    "test.curves",
    curves({
      roc: [
        ["0", "9"],
        ["280", "120"],
      ],
    }),
  ],
  "small-bin": [recall, "test.curves", curves({ calibration: [{ ...CURVES.calibration[0], rows: "9" }] })],
  "another-delta": [recall, "plan", plan({ delta: "0.01" })],
  "another-reading": [recall, "plan", plan({ features: ["a", "b"] })],
  "another-task": [recall, "plan", plan({ task: "regression" })],
  "another-scale": [mae, "plan", plan({ scale: "8" })],
  "goal-out-of-range": [recall, "plan", plan({ metrics: [{ metric: "recall", atLeast: "70" }] })],
  "another-threshold": [release, "answer", (_, { answer }) => Object.assign(answer, { threshold: "0.4" })],
  "another-threshold-in-the-task": [
    release,
    "answer",
    (_, { answer }) => Object.assign(answer, { programThreshold: "1" }),
  ],
  "another-threshold-for-the-champion": [
    release,
    "answer",
    ({ champion }) => Object.assign(champion!.answer, { threshold: "0.9" }),
  ],
  "tested-on-the-training-set": [
    provedRecall,
    "test.data",
    both(trained, (test, { train }) => Object.assign(test, { data: train!.data })),
  ],
  "the-model-as-its-own-reference": [
    provedRecall,
    "train.description.reference",
    both(trained, (_, { train }, { subject }) => Object.assign(train!.description!, { reference: subject })),
  ],
  "training-copies-not-paid-for": [
    provedRecall,
    "train.routes.real",
    both(trained, (_, { train }) => Object.assign(train!, { duplicates: "100", copies: "1200" })),
  ],
};

export function altered(make: () => Planned, change?: Change): Planned {
  const statement = make();
  const { evidence } = statement.predicate;
  change?.(evidence.test!, evidence, statement);
  return statement;
}

const text = (make: () => Planned, change?: Change): string => `${JSON.stringify(signed(altered(make, change)))}\n`;

export function vectors(): Vector[] {
  const allow = ["all"];
  const accepted: Record<string, string> = {
    ...Object.fromEntries(Object.entries(RULE_EXAMPLES).map(([rule, make]) => [`rule-${rule}`, text(make)])),
    ...Object.fromEntries(Object.entries(STUDIES).map(([name, make]) => [name, text(make)])),
    "no-evidence": `${JSON.stringify(signed({ ...halfPlanes(), predicateType: "urn:tamecert:certificate:v3" }))}\n`,
    "grades-beside-a-proof": text(() => withProof(STUDIES.graded())),
    "training-set": text(provedRecall, trained),
    curves: text(recall, curves({})),
  };
  const narrowings = Object.entries(RULE_EXAMPLES).flatMap(([rule, make]) =>
    (["lower", "upper"] as const).map((end) => ({
      name: `rule-${rule}-${end}`,
      content: text(make, narrowed(rule, end)),
      at: `evidence.test.results[0].interval.${end}`,
    })),
  );
  const forgeries = Object.entries(FORGERIES).map(([name, [make, at, change]]) => ({
    name,
    content: text(make, change),
    at: `evidence.${at}`,
  }));
  const renamed: Change = (_, evidence) => Object.assign(evidence, { renamed: [{ feature: "age", column: "years" }] });
  return [
    ...Object.entries(accepted).map(([name, content]) => ({ name, content, allow })),
    { name: "release", content: text(release), allow: ["unmet"] },
    { name: "goal-undecided", content: text(release), allow, code: "policy" },
    { name: "renamed-not-allowed", content: text(provedRecall, renamed), code: "condition" },
    { name: "graded-not-allowed", content: text(() => withProof(STUDIES.graded())), code: "condition" },
    { name: "unknown-field-in-plan", content: text(recall, plan({ description: "" })), allow, code: "proof" },
    { name: "exponent-in-a-bound", content: text(recall, upper({ bound: "1e0" })), allow, code: "proof" },
    ...[...narrowings, ...forgeries].map((vector) => ({ ...vector, allow, code: "proof" })),
    ...analyticVectors,
  ];
}
