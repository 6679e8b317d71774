/** Finite populations, where each metric's true value is known, and the metrics written plainly from their definitions. */
import type { Metric, Plan } from "../../checker/format/index.js";
import { seeded } from "../../src/compress/random.js";

export interface Row {
  label: number;
  /** The model's probability of class 1, or its number. */
  score: number;
  /** The champion's. */
  old: number;
  group: number;
  weight: number;
}

/** One independent draw: a row, or a unit's rows. */
export type Draw = readonly Row[];

export interface Study {
  /** The rule that it tries. */
  rule: string;
  metric: Metric;
  plan?: Plan;
  population: readonly Draw[];
  /** NaN where the rows give none. */
  value(draws: readonly Draw[]): number;
}

const random = seeded(1);
const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const squashed = (logit: number): number => Math.round(100 / (1 + Math.exp(-logit))) / 100;
const times = <T>(count: number, make: () => T): T[] => Array.from({ length: count }, make);

function classified(label: number, shift = 0): Row {
  const logit = 4 * label - 2.5 + shift + 1.3 * normal();
  const group = Math.floor(2 * random());
  return { label, score: squashed(logit), old: squashed(logit + normal()), group, weight: 0.2 + 0.8 * random() };
}

const CASES = times(2000, () => [classified(Number(random() < 0.3))]);
/** A patient's twenty images share most of their difficulty. */
const PATIENTS = times(500, () => {
  const label = Number(random() < 0.3);
  const shift = 2.5 * normal();
  return times(20, () => classified(label, shift));
});
/** One error in twenty is large. */
const PRICES = times(2000, () => [
  { label: 0, score: random() < 0.05 ? 20 + 40 * random() : 4 * normal(), old: 0, group: 0, weight: 1 },
]);

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const mean = (values: readonly number[]): number => sum(values) / values.length;
const isRight = ({ label, score }: Row): number => Number(Number(score > 0.5) === label);
const accuracy = (rows: readonly Row[]): number => mean(rows.map(isRight));
const recall = (rows: readonly Row[], of = 1): number => accuracy(rows.filter(({ label }) => label === of));
const brier = (rows: readonly Row[]): number => mean(rows.map(({ label, score }) => (score - label) ** 2));
const asChampion = (rows: readonly Row[]): Row[] => rows.map((row) => ({ ...row, score: row.old }));
const byGroup = (rows: readonly Row[]): number[] =>
  [0, 1].map((at) => accuracy(rows.filter(({ group }) => group === at)));

function f1(rows: readonly Row[]): number {
  const found = rows.filter(({ label, score }) => label === 1 && score > 0.5).length;
  return (2 * found) / (2 * found + rows.length - sum(rows.map(isRight)));
}

/** For each row of one class, the share of the other class that it is ranked rightly against. Scores are whole percents. */
export function placements(rows: readonly Row[], of: number): number[] {
  const counts = new Array<number>(101).fill(0);
  for (const { label, score } of rows) if (label !== of) counts[Math.round(100 * score)]!++;
  const others = sum(counts);
  let below = 0;
  const shares = counts.map((count) => {
    below += count;
    return (below - count / 2) / others;
  });
  const own = rows.filter(({ label }) => label === of).map(({ score }) => shares[Math.round(100 * score)]!);
  return of === 1 ? own : own.map((share) => 1 - share);
}

const auc = (rows: readonly Row[]): number => mean(placements(rows, 1));

function calibrationError(rows: readonly Row[]): number {
  const gaps = new Array<number>(10).fill(0);
  for (const { label, score } of rows) gaps[Math.min(9, Math.floor(10 * score))]! += label - score;
  return sum(gaps.map(Math.abs)) / rows.length;
}

const study = (
  rule: string,
  metric: Metric,
  value: (rows: readonly Row[]) => number,
  rest: Partial<Study> = {},
): Study => ({
  rule,
  metric,
  population: CASES,
  value: (draws) => value(draws.flat()),
  ...rest,
});

const versus = "champion";
const by = ["group"];
const PRICED = { population: PRICES, plan: { scale: "100" } };

export const STUDIES: readonly Study[] = [
  study("rate", { metric: "recall" }, recall),
  study("mean", { metric: "brier" }, brier),
  study("mean, scaled", { metric: "mae" }, (rows) => mean(rows.map(({ score }) => Math.abs(score))), PRICED),
  study("root", { metric: "rmse" }, (rows) => Math.sqrt(mean(rows.map(({ score }) => score ** 2))), PRICED),
  study("ranking", { metric: "auc" }, auc),
  study("calibration", { metric: "calibration-error" }, calibrationError),
  study("monotone map", { metric: "f1" }, f1),
  study("average", { metric: "balanced-accuracy" }, (rows) => (recall(rows, 0) + recall(rows, 1)) / 2),
  study(
    "share",
    { metric: "precision", prevalence: "0.1" },
    (rows) => 1 / (1 + (9 * (1 - recall(rows, 0))) / recall(rows)),
  ),
  study("least", { metric: "accuracy", by, across: "least" }, (rows) => Math.min(...byGroup(rows))),
  study("greatest", { metric: "accuracy", by, across: "greatest" }, (rows) => Math.max(...byGroup(rows))),
  study(
    "gap",
    { metric: "accuracy", by, across: "gap" },
    (rows) => Math.max(...byGroup(rows)) - Math.min(...byGroup(rows)),
  ),
  study(
    "ratio",
    { metric: "accuracy", by, across: "ratio" },
    (rows) => Math.min(...byGroup(rows)) / Math.max(...byGroup(rows)),
  ),
  study("paired", { metric: "accuracy", versus }, (rows) => accuracy(rows) - accuracy(asChampion(rows))),
  study("difference", { metric: "f1", versus }, (rows) => f1(rows) - f1(asChampion(rows))),
  study("mean of differences", { metric: "brier", versus }, (rows) => brier(rows) - brier(asChampion(rows))),
  study("ranking of differences", { metric: "auc", versus }, (rows) => auc(rows) - auc(asChampion(rows))),
  study(
    "weights",
    { metric: "accuracy" },
    (rows) => sum(rows.map((row) => row.weight * isRight(row))) / sum(rows.map(({ weight }) => weight)),
    { plan: { weight: { column: "weight", max: "1" } } },
  ),
  // Every patient has as many rows, so a mean over units is the mean over rows.
  study("mean over units", { metric: "accuracy" }, accuracy, { population: PATIENTS }),
  study("ranking over units", { metric: "auc" }, auc, { population: PATIENTS }),
];

export const sampleOf = (draws: readonly Draw[], count: number, uniform: () => number): Draw[] =>
  times(count, () => draws[Math.floor(uniform() * draws.length)]!);
