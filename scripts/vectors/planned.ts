/** Version 3 statements about made-up rows. */
import type {
  EvidenceOnlyPredicate,
  Part,
  Plan,
  Score,
  StatedTask,
  StatementV3,
  TestSet,
} from "../../checker/index.js";
import { Guarantees, leavesNeeded, usesChampion } from "../../checker/kernel/index.js";
import { deriveResults } from "../../src/claims/intervals/index.js";
import { bisect } from "../../src/claims/search.js";
import { decimal, drawsOf, grouped, leafOf, madeUpRows, mean, type Row, sum, valueIn, variance } from "./rows.js";
import { type Editable, halfPlanes, subjectOf } from "./sample.js";

export const CHAMPION = "0.4 -1.00 2\n";
export const ROWS = "the test rows\n";

export type Planned = Editable<StatementV3> & { predicate: Editable<EvidenceOnlyPredicate> };

export interface Measuring {
  task?: "binary" | "regression" | "graded";
  rows?: number;
  /** Each of the first hundred rows is there three times. */
  repeats?: boolean;
}

function scoreOf(rows: readonly Row[], plan: Plan, task: Measuring["task"]): Score {
  const draws = drawsOf(rows, plan);
  const size = {
    examples: String(rows.length),
    copies: String(sum(rows.map(({ copies }) => copies))),
    ...(plan.unit && { units: String(draws.length) }),
  };
  if (task === "graded") return size;
  const lossOf = (row: Row): number => valueIn(row, task === "binary" ? "wrong" : "squared-error", {}, plan);
  const losses = draws.map((draw) => mean(draw.map(lossOf)));
  const roundedUp = (value: number): string => decimal(Math.min(1, Math.ceil(value * 1e12) / 1e12));
  return {
    ...size,
    ...(task === "binary" && { errors: String(sum(rows.map(lossOf))) }),
    ...((task === "regression" || plan.unit) && {
      loss: roundedUp(mean(losses)),
      variance: roundedUp(variance(losses)),
    }),
  };
}

function lossOf(
  rows: readonly Row[],
  plan: Plan,
  task: Measuring["task"],
): Omit<Partial<TestSet>, "groupings" | "tries"> {
  if (task === "graded") return { log: { tool: "inspect", task: "sums", sampled: false } };
  const bounded = (score: Score, parts: number): Score & { bound: string } => {
    const holds = (steps: bigint): boolean =>
      new Guarantees(plan.delta ?? "0.05", {}).tested(score, `${steps}e-5`, [BigInt(plan.tries ?? 1), BigInt(parts)]);
    return { ...score, bound: decimal(Number(bisect(0n, 100_000n, holds)) / 1e5) };
  };
  const bySex = plan.by ? grouped(rows, ({ sex }) => sex) : [];
  const parts = bySex.map(
    (part): Part => ({
      by: "sex",
      value: part.length < 10 ? null : part[0]!.sex,
      ...bounded(scoreOf(part, plan, task), bySex.length),
    }),
  );
  const whole = { label: "y", ...bounded(scoreOf(rows, plan, task), 1), parts };
  if (task === "regression") {
    const errors = rows.map(({ label, score }) => Math.abs(score - label));
    const over = String(errors.filter((error) => error > Number(plan.scale ?? 1)).length);
    return {
      ...whole,
      baseline: "0.3",
      residuals: {
        mae: decimal(mean(errors)),
        rmse: decimal(Math.sqrt(mean(errors.map((error) => error ** 2)))),
        over,
      },
    };
  }
  const cell = (truth: number, answer: number): string =>
    String(rows.filter(({ label, score }) => label === truth && Number(score > 0.5) === answer).length);
  const classes = ["0", "1"];
  const confusion = { classes, counts: [0, 1].map((truth) => [cell(truth, 0), cell(truth, 1)]) };
  return { ...whole, baseline: mean(rows.map(({ label }) => label)).toFixed(6), classes, confusion };
}

function testSetOf(plan: Plan, { task = "binary", rows: count = 400, repeats }: Measuring): TestSet {
  const distinct = madeUpRows(count, task === "regression");
  const rows = distinct.flatMap((row, index) =>
    repeats && index < 100 ? Array<Row>(3).fill({ ...row, copies: 3 }) : row,
  );
  const metrics = plan.metrics ?? [];
  const groups = ["F", "M"].map((sex) => {
    const { examples, units } = scoreOf(
      rows.filter((row) => row.sex === sex),
      plan,
      "graded",
    );
    return { values: [sex], rows: examples, ...(units && { units }) };
  });
  const unnamed = String(rows.filter(({ sex }) => sex === "X").length);
  const answer = {
    from: task === "graded" ? "grades" : "scores",
    ...(task === "binary" && { threshold: "0.5" }),
  } as const;
  const test = {
    data: [subjectOf("test.csv", ROWS)],
    ...scoreOf(rows, plan, task),
    ...(plan.unit && { unit: plan.unit }),
    duplicates: String(rows.length - distinct.length),
    cautions: [],
    tries: String(plan.tries ?? 1),
    parts: [],
    ...lossOf(rows, plan, task),
    ...(metrics.some(usesChampion) && {
      champion: { files: [subjectOf("champion.txt", CHAMPION)], answer, cautions: [] },
    }),
    groupings: metrics.some(({ by }) => by) ? [{ by: ["sex"], groups, unnamed }] : [],
  };
  const setting = { plan, delta: plan.delta ?? "0.05", test };
  const leaves = leavesNeeded(metrics, setting).map((needed) => leafOf(rows, test.groupings, needed, plan));
  return { ...test, leaves, results: deriveResults(metrics, setting, leaves) };
}

/** A statement with evidence alone. A plan may name the columns `sex`, `household` and `weight`. */
export function planned(plan: Plan, measuring: Measuring = {}): Planned {
  const { task = "binary" } = measuring;
  const { predicate, ...statement } = halfPlanes();
  const tasks: Record<typeof task, StatedTask> = {
    binary: { kind: "binary", output: "score", positions: 1 },
    regression: { kind: "regression", output: "score", loss: "squared", scale: plan.scale ?? "1" },
    graded: { kind: "graded", output: "" },
  };
  const evidence = {
    runtime: { name: "example", version: "1" },
    plan,
    reading: { threshold: plan.threshold },
    answer:
      task === "graded"
        ? { from: "grades" }
        : { from: "scores", output: "score", threshold: task === "binary" ? "0.5" : undefined },
    test: testSetOf(plan, measuring),
  };
  const stated = { import: predicate.import, task: tasks[task], claims: { delta: plan.delta ?? "0.05" }, evidence };
  return JSON.parse(JSON.stringify({ ...statement, predicateType: "urn:tamecert:certificate:v3", predicate: stated }));
}

/** Puts the half-planes' proof beside the evidence. Their score is the margin, whose cut at 0 is a probability of 0.5. */
export function withProof(statement: Planned): Planned {
  const { evidence } = statement.predicate;
  if (evidence.answer.from === "scores") evidence.answer.programThreshold = "0";
  return Object.assign(statement, { predicate: { ...halfPlanes().predicate, evidence } });
}

const champion = { versus: "champion" } as const;
const bySex = { by: ["sex"] };
const RATES: Plan["metrics"] = [
  { metric: "accuracy" },
  { metric: "recall" },
  { metric: "specificity" },
  { metric: "precision" },
  { metric: "f1" },
  { metric: "balanced-accuracy" },
  { metric: "brier" },
  { metric: "recall", ...bySex },
  { metric: "accuracy", ...champion },
];

/** Between them, these use every rule. test/claims/intervals/oracle.py has the same. */
export const STUDIES = {
  binary: (): Planned =>
    planned({
      by: ["sex"],
      metrics: [
        ...RATES,
        { metric: "auc" },
        { metric: "calibration-error" },
        { metric: "npv", prevalence: "0.02" },
        { metric: "ppv", prevalence: "0.02" },
        { metric: "error", ...bySex },
        { metric: "recall", ...bySex, across: "gap" },
        { metric: "selection-rate", ...bySex, across: "ratio" },
        { metric: "auc", ...champion },
        { metric: "brier", ...champion },
        { metric: "f1", ...champion },
        { metric: "error", ...champion },
        { metric: "agreement" },
        { metric: "macro-f1" },
      ],
    }),
  repeats: (): Planned => planned({ by: ["sex"], metrics: [...RATES, { metric: "auc" }] }, { repeats: true }),
  units: (): Planned => planned({ unit: "household", by: ["sex"], tries: 3, delta: "0.1", metrics: RATES }),
  weights: (): Planned => planned({ weight: { column: "weight", max: "4" }, metrics: RATES }),
  regression: (): Planned =>
    planned(
      {
        scale: "7",
        by: ["sex"],
        metrics: [
          { metric: "mae" },
          { metric: "rmse" },
          { metric: "within", absolute: "3" },
          { metric: "mae", ...champion },
          { metric: "rmse", ...champion },
          { metric: "mae", ...bySex },
        ],
      },
      { task: "regression" },
    ),
  unscaled: (): Planned =>
    planned(
      { metrics: [{ metric: "mae" }, { metric: "rmse" }, { metric: "mae", ...champion }] },
      { task: "regression" },
    ),
  graded: (): Planned =>
    planned(
      {
        metrics: [
          { metric: "pass-rate", grade: "match" },
          { metric: "mean-grade", grade: "rating" },
        ],
      },
      { task: "graded" },
    ),
};

/** A release with a proof, a champion and three goals, of which the last is undecided. */
export const release = (): Planned =>
  withProof(
    planned({
      label: "y",
      threshold: "0.5",
      by: ["sex"],
      metrics: [
        { metric: "recall", atLeast: "0.7" },
        { metric: "accuracy", ...champion, atLeast: "0" },
        { metric: "recall", ...bySex, atLeast: "0.75" },
      ],
    }),
  );
