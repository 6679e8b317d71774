import { describe, expect, it } from "vitest";
import { decodeStatement, upgrade } from "../../../checker/format/statement.js";
import { fraction, parseRational } from "../../../checker/kernel/exact.js";
import {
  applyRule,
  classOf,
  Guarantees,
  leavesNeeded,
  METRICS,
  metricNameOf,
  sameLabel,
} from "../../../checker/kernel/index.js";
import { checkStatement } from "../../../checker/kernel/statement.js";
import { altered, one, RULE_EXAMPLES, trained, vectors } from "../../../scripts/vectors/cases-v3.js";
import { planned, release, STUDIES, withProof } from "../../../scripts/vectors/planned.js";
import { deriveResults } from "../../../src/claims/intervals/index.js";

const replayed = (statement) => checkStatement(upgrade(decodeStatement(JSON.parse(JSON.stringify(statement)))));

function outcome(statement) {
  try {
    replayed(statement);
    return "valid";
  } catch ({ code, at, message }) {
    return `${code} ${at}: ${message}`;
  }
}

const by = ["sex"];
const regression = { task: "regression" };
const { rate: recall, least: bySex, mean: brier, ranking: auc, scale: mae } = RULE_EXAMPLES;
const set = (fields) => (test) => Object.assign(test, fields);
const leaf = (index, fields) => (test) => Object.assign(test.leaves[index], fields);
const plan = (fields) => (_, evidence) => Object.assign(evidence.plan, fields);
const all =
  (...changes) =>
  (...given) =>
    changes.map((change) => change(...given));
const derivedAgain = (test, { plan }) => {
  test.results = deriveResults(plan.metrics, { plan, delta: "0.05", test }, test.leaves);
};
const noLoss = set({ errors: undefined, bound: undefined, baseline: undefined, confusion: undefined });
const notFinite = { rows: "2", first: "7" };

describe("the kernel", () => {
  // Two of them need the names of files of weights, which only a verdict knows.
  const cases = vectors().filter(({ name }) => !/^(tested-on|the-model-as)/.test(name));

  it.each(cases)("judges $name", ({ content, code, at = "" }) => {
    const isKernels = code === "proof" || code === "limit";
    expect(outcome(JSON.parse(content).statement)).toMatch(isKernels ? `${code} ${at}` : /^valid$/);
  });

  it.each([
    ["no metrics", () => planned({})],
    ["defaults with no goals", recall, plan({ metrics: undefined })],
    ["a unit whose rows are all apart", recall, all(set({ unit: "id", duplicates: "9" }), plan({ unit: " ID" }))],
    ["rows with no label", one({ metric: "selection-rate", by }), all(noLoss, set({ label: undefined }))],
    [
      "classes in another spelling",
      recall,
      (_, { plan, reading }) =>
        [plan, reading].map((each) => Object.assign(each, { classes: ["False", "True"], drop: ["a"] })),
    ],
    [
      "several classes",
      recall,
      (_, __, { predicate }) => Object.assign(predicate.task, { kind: "multiclass", axis: -1 }),
    ],
    ["a confusion matrix alone", () => planned({}), set({ classes: undefined })],
    [
      "a small class of the label",
      () => planned({ by }),
      all(plan({ by: undefined }), ({ parts }) =>
        parts.map((part) => Object.assign(part, { by: "y", value: part.value ?? "X" })),
      ),
    ],
    [
      "an answer from a label output, with no threshold",
      () => withProof(recall()),
      (_, evidence) => Object.assign(evidence, { answer: { from: "label" } }),
    ],
    ["no figures where a score isn't finite", recall, all(set({ notFinite, leaves: [] }), derivedAgain)],
    ["accuracy all the same", one({ metric: "accuracy" }), set({ notFinite })],
    [
      "no figures where the champion's isn't",
      one({ metric: "agreement" }),
      all((test) => Object.assign(test.champion, { notFinite }), set({ leaves: [] }), derivedAgain),
    ],
    ["a goal that fails", one({ metric: "auc", atLeast: "0.9999" })],
    ["a goal on a difference", one({ metric: "error", versus: "champion", atMost: "0" })],
    [
      "means that add up over groups",
      () => planned({ metrics: [{ metric: "brier" }, { metric: "brier", by }] }, { repeats: true }),
    ],
    [
      "groups that hold all of a leaf's rows",
      () => planned({ metrics: [{ metric: "recall" }, { metric: "recall", by }] }),
      all(noLoss, leaf(0, { count: "116", copies: "116" }), derivedAgain),
    ],
    [
      "groups with rows left out",
      () =>
        planned({
          metrics: [
            { metric: "accuracy" },
            { metric: "accuracy", by },
            { metric: "npv" },
            { metric: "npv", by },
            { metric: "precision" },
            { metric: "precision", by, groups: [["F"]] },
          ],
        }),
    ],
    ["a gap of one group", one({ metric: "recall", by, groups: [["F"]], across: "gap", versus: "champion" })],
    [
      "a ratio of one group",
      one({ metric: "mae", by, groups: [["F"], ["X"]], across: "ratio" }, { scale: "7" }, regression),
    ],
    ["absent groups with no scale", one({ metric: "mae", by, groups: [["F"], ["X"]], across: "gap" }, {}, regression)],
    [
      "weighted errors against a champion",
      one({ metric: "mae", versus: "champion" }, { scale: "5", weight: { column: "weight", max: "4" } }, regression),
    ],
    [
      "a ranking with no positives",
      auc,
      all(
        noLoss,
        leaf(0, { positives: { count: "0", copies: "0" }, negatives: { count: "400", copies: "400" } }),
        derivedAgain,
      ),
    ],
    ["a rate with no rows", recall, all(noLoss, leaf(0, { count: "0", copies: "0", ones: "0" }), derivedAgain)],
    ["a mean of 1", brier, all(leaf(0, { mean: "1", variance: "0" }), derivedAgain)],
    ["an empty curve", recall, set({ curves: { class: 0, roc: [], calibration: [] } })],
    [
      "training rows that repeat",
      () => withProof(recall()),
      all(trained, (_, { train }) =>
        Object.assign(train, {
          duplicates: "1",
          copies: "1002",
          routes: { real: "0.28", stored: "0.32", described: "0.28" },
        }),
      ),
    ],
  ])("accepts %s", (_, make, change) => expect(outcome(altered(make, change))).toBe("valid"));

  it.each([
    [/with a unit, no row is discounted/, STUDIES.repeats, set({ unit: "id" })],
    [/first row is no duplicate/, recall, set({ duplicates: "400" })],
    [/can't have 399 copies/, recall, set({ copies: "399" })],
    [/can't make 404 copies/, recall, set({ duplicates: "1", copies: "404" })],
    [/one has two rows/, STUDIES.graded, set({ units: "400", unit: "id" })],
    [/can't be so many/, recall, set({ notFinite: { rows: "401", first: "1" } })],
    [/isn't finite is an error/, recall, set({ notFinite: { rows: "100", first: "1" } })],
    [/no errors have those residuals/, mae, ({ residuals }) => Object.assign(residuals, { rmse: "1" })],
    [/bound and a baseline go together/, recall, set({ baseline: undefined })],
    [/only labelled rows/, recall, set({ label: undefined })],
    [/needs a label/, recall, all(noLoss, set({ label: undefined }))],
    [/log holds only grades/, recall, set({ log: { tool: "inspect", task: "t", sampled: true } })],
    [/"graded" just where/, STUDIES.graded, (_, { answer }) => Object.assign(answer, { from: "answers" })],
    [/grades give no guarantee/, () => withProof(STUDIES.graded()), trained],
    [/metrics need a test set/, () => withProof(recall()), all(trained, (_, evidence) => delete evidence.test)],
    [/keeps a column that it drops/, recall, plan({ drop: ["a"] })],
    [/loss is not the task's/, mae, plan({ loss: "absolute" })],
    [/classes don't fit/, mae, set({ classes: ["a", "b"] })],
    [/has other classes/, recall, ({ confusion }) => confusion.classes.reverse()],
    [/two groupings/, bySex, ({ groupings }) => groupings.push(groupings[0])],
    [
      /same rows count different/,
      () => planned({ unit: "household", metrics: [{ metric: "specificity" }, { metric: "false-positive-rate" }] }),
      leaf(1, { count: "50", copies: "50" }),
    ],
    [
      /opposite rows/,
      one({ metric: "balanced-accuracy" }),
      all(
        noLoss,
        (test, { plan }) => {
          plan.metrics = [{ metric: "recall" }, { metric: "specificity" }];
          test.leaves = [
            test.leaves[1],
            { ...test.leaves[1], name: { value: "answer-is-not", given: "label-is-not", class: 1 } },
          ];
        },
        derivedAgain,
      ),
    ],
    [
      /copies of a leaf's groups/,
      () => planned({ metrics: [{ metric: "recall" }, { metric: "recall", by }] }, { repeats: true }),
      (test) => Object.assign(test.leaves[1], { copies: String(Number(test.leaves[1].copies) + 50) }),
    ],
    [
      /^limit .*groups/,
      bySex,
      ({ groupings }) => Object.assign(groupings[0], { groups: Array(4097).fill(groupings[0].groups[0]) }),
    ],
    [
      /^limit .*steps/,
      bySex,
      (test, { plan }) => {
        Object.assign(test, { examples: "40000", copies: "40000", confusion: undefined });
        test.groupings = [
          { by, unnamed: "0", groups: Array.from({ length: 4000 }, (_, at) => ({ values: [`${at}`], rows: "10" })) },
        ];
        test.results = Array(7).fill(test.results[0]);
        plan.metrics = Array(7).fill(plan.metrics[0]);
      },
    ],
  ])("rejects with %s", (expected, make, change) => expect(outcome(altered(make, change))).toMatch(expected));

  it("leaves the champion's files as an obligation, and makes conditions of grades and renamed features", () => {
    expect(replayed(release()).obligations.champion).toMatchObject([{ name: "champion.txt" }]);
    const renamed = (_, evidence) => Object.assign(evidence, { renamed: [{ feature: "age", column: "years" }] });
    const { conditions } = replayed(altered(() => withProof(STUDIES.graded()), renamed));
    expect(conditions.map(({ kind, at }) => `${kind} ${at}`)).toEqual(["renamed age", "graded match", "graded rating"]);
  });
});

it.each([
  ["least", "upper", ["0.5", null, "0.25"], 0.25],
  ["least", "upper", [null, null], null],
  ["least", "lower", ["0.5", null], null],
  ["greatest", "lower", ["0.5", null, "0.25"], 0.5],
  ["greatest", "upper", ["0.5", null], null],
  ["difference", "upper", ["0.5", null], null],
  ["positive-part", "lower", [null], 0],
  ["positive-part", "upper", [null], null],
  ["ratio", "upper", ["0.5", "0"], 1],
  ["ratio", "upper", ["0.5", "0.25"], 1],
  ["ratio", "lower", ["0.5", null], 0],
  ["share", "upper", ["0", "0"], 1],
  ["share", "lower", ["0", "0"], 0],
  ["root", "upper", ["0.25"], 0.5],
  // A loose premise must not reach the far side of a pole.
  ["f1", "lower", ["-3"], 0],
  ["share", "lower", ["-3", "1"], 0],
])("the rule %s takes the %s ends %j to %s", (rule, end, premises, expected) => {
  const boundOf = (_, __, ___, index) => premises[index] && parseRational(premises[index]);
  const bound = applyRule({ rule, of: premises }, end, fraction(1n, 40n), undefined, boundOf);
  expect(bound && Number(bound.numerator) / Number(bound.denominator)).toBe(expected);
});

it("discounts forty rows that are there 250 times each to forty", () => {
  const score = { examples: "10000", errors: "1250", copies: String(40 * 250 ** 2) };
  // SciPy: beta.isf(0.05, 6, 35) = 0.2450305
  expect(["0.24503", "0.24504"].map((bound) => new Guarantees("0.05", {}).tested(score, bound, [1n]))).toEqual([
    false,
    true,
  ]);
});

describe("the leaves that a plan needs", () => {
  const test = { tries: "1", classes: ["a", "b"], groupings: [], champion: {} };
  const needed = (metrics, more = {}) => leavesNeeded(metrics, { plan: {}, delta: "0.05", test: { ...test, ...more } });
  const groupsOf = (count) => [
    { by, groups: Array.from({ length: count }, (_, at) => ({ values: [`${at}.0`], rows: "10" })) },
  ];

  it("are shared between results", () => {
    expect(needed([{ metric: "sensitivity" }, { metric: "balanced-accuracy" }]).map(({ name }) => name.class)).toEqual([
      1, 0,
    ]);
  });

  it("are two rankings for AUC against a champion, where there are units", () => {
    const leaves = needed([{ metric: "auc", versus: "champion" }], { units: "9" });
    expect(leaves.map(({ name }) => name.of)).toEqual([undefined, "champion"]);
  });

  it("are for a listed group in any spelling, and none with no group", () => {
    expect(needed([{ metric: "error", by, groups: [["true"]] }], { groupings: groupsOf(3) })[0].name.group).toEqual([
      0, 1,
    ]);
    expect(needed([{ metric: "error", by }], { groupings: groupsOf(0) })).toEqual([]);
  });

  it.each([
    ["limit", "4096", [{ metric: "error", by }], { groupings: groupsOf(4097) }],
    [
      "limit",
      "100000 steps",
      [{ metric: "macro-f1", by }],
      { groupings: groupsOf(4000), classes: Array.from({ length: 20_000 }, (_, at) => `${at}`) },
    ],
    ["usage", "one class for each row", [{ metric: "macro-f1" }], { classes: undefined }],
    ["usage", "one class for each row", [{ metric: "f1" }], { classes: undefined }],
  ])("are refused with %s: %s", (code, words, metrics, more) => {
    expect(() => needed(metrics, more)).toThrow(
      expect.objectContaining({ code, message: expect.stringContaining(words) }),
    );
  });
});

describe("a metric's class", () => {
  const goal = { metric: "recall", atLeast: "0.5" };

  it.each([
    [{ ...goal, class: "cat" }, { positive: "dog" }, ["cat", "dog"], 0],
    [goal, { positive: "0" }, ["False", "True"], 0],
    [goal, { classes: ["1", "2"] }, ["1", "2"], 1],
    [goal, {}, ["1.0", "0.0"], 0],
    [{ metric: "recall" }, {}, ["cat", "dog"], 1],
    [{ ...goal, class: "1.0" }, {}, ["1", "1.0"], 1],
    [{ metric: "accuracy" }, {}, ["cat", "dog"], undefined],
  ])("of %j, in the plan %j with %j, is %s", (metric, plan, classes, place) =>
    expect(classOf(metric, plan, classes)).toBe(place),
  );

  it.each([
    [goal, {}, ["cat", "dog"], /must say which class/],
    [{ metric: "recall" }, {}, ["0", "1", "2"], /about one class.*"0", "1", "2"/],
    [{ ...goal, class: "Dogs" }, {}, ["cat", "dog"], /"class" is "Dogs".*mean "dog"/],
    [goal, { positive: "x" }, ["cat", "dog"], /"positive" is "x"/],
  ])("of %j, in the plan %j with %j, is refused", (metric, plan, classes, words) => {
    expect(() => classOf(metric, plan, classes)).toThrow(words);
  });
});

it("knows a metric by its other name, and a label in any library's spelling", () => {
  expect([metricNameOf("ppv"), metricNameOf({ metric: "sensitivity" }), METRICS.mae.better]).toEqual([
    "precision",
    "recall",
    "lower",
  ]);
  const pairs = [
    ["1", "True"],
    ["1.0", "1"],
    ["false", "0"],
    ["1", "2"],
    ["a", "A"],
    ["9007199254740993", "9007199254740992"],
  ];
  expect(pairs.map(([a, b]) => sameLabel(a, b))).toEqual([true, true, true, false, false, false]);
});

it("says that a certificate of 1,025 metrics is past a limit", () => {
  const statement = structuredClone(release());
  statement.predicate.evidence.plan.metrics = Array(1025).fill({ metric: "accuracy" });
  expect(outcome(statement)).toMatch(/^limit .*metrics is 1024/);
});
