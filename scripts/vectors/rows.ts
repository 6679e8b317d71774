/** Made-up rows, and the leaves that they give. It counts in the plainest way, and shares nothing with the engine. */
import type { Draws, Grouping, Leaf, LeafName, Plan, RowValue } from "../../checker/index.js";

export interface Row {
  label: number;
  /** The probability of class 1, or a regression's answer. */
  score: number;
  championScore: number;
  sex: string;
  household: number;
  weight: number;
  copies: number;
}

/** Park and Miller's generator, which test/claims/intervals/oracle.py repeats. */
export function madeUpRows(count: number, isRegression = false): Row[] {
  let state = 2024;
  const next = (): number => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return Array.from({ length: count }, (_, index) => {
    const label = isRegression ? 20 + 40 * next() : Number(next() < 0.3);
    const guess = (noise: number): number =>
      isRegression
        ? label + 20 * noise * (next() - 0.5)
        : Math.round(100 * ((1 - noise) * label + noise * next())) / 100;
    const score = guess(0.6);
    const championScore = guess(0.75);
    const sex = index < 4 ? "X" : next() < 0.4 ? "F" : "M";
    return { label, score, championScore, sex, household: Math.floor(index / 2), weight: 1 + (index % 4), copies: 1 };
  });
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: readonly number[]): number => sum(values) / values.length || 0;
export const variance = (values: readonly number[]): number =>
  Math.max(0, mean(values.map((value) => value * value)) - mean(values) ** 2);
export const decimal = (value: number): string => value.toFixed(12).replace(/\.?0+$/, "");

export function grouped<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()];
}

export function valueIn(row: Row, value: RowValue, name: Partial<LeafName>, plan: Plan, isChampion = false): number {
  const score = isChampion ? row.championScore : row.score;
  const answer = Number(score > 0.5);
  const isLabel = row.label === name.class;
  const isAnswer = answer === name.class;
  const error = Math.abs(score - row.label);
  const capped = Math.min(1, error / Number(plan.scale ?? 1));
  const values: Partial<Record<RowValue, number | boolean>> = {
    right: answer === row.label,
    wrong: answer !== row.label,
    passed: answer === row.label,
    "answer-is": isAnswer,
    "answer-is-not": !isAnswer,
    "label-is": isLabel,
    "label-is-not": !isLabel,
    "label-or-answer-is": isLabel || isAnswer,
    agreed: row.score > 0.5 === row.championScore > 0.5,
    within: error <= Number(name.absolute),
    grade: score,
    brier: error ** 2,
    "absolute-error": capped,
    "squared-error": capped ** 2,
  };
  return Number(values[value]);
}

export const drawsOf = (rows: readonly Row[], plan: Plan): Row[][] =>
  plan.unit ? grouped(rows, ({ household }) => household) : rows.map((row) => [row]);

function counted(rows: readonly Row[], plan: Plan): Draws {
  const count = drawsOf(rows, plan).length;
  return { count: String(count), copies: String(plan.unit ? count : sum(rows.map(({ copies }) => copies))) };
}

function ranking(rows: readonly Row[], name: LeafName, plan: Plan): Leaf {
  const positives = rows.filter(({ label }) => label === 1);
  const negatives = rows.filter(({ label }) => label === 0);
  const misranked = (a: number, b: number): number => (Math.sign(b - a) + 1) / 2;
  const kernel = (positive: Row, negative: Row): number => {
    const own = misranked(positive.score, negative.score);
    return name.of === "difference" ? (1 + own - misranked(positive.championScore, negative.championScore)) / 2 : own;
  };
  // The positives are the smaller sample here.
  const pairs = positives.map((positive) => negatives.map((negative) => kernel(positive, negative)));
  const size = negatives.length;
  const squaresOf = (values: number[]): number => sum(values.map((value) => value * value));
  return {
    name,
    kind: "ranking",
    positives: counted(positives, plan),
    negatives: counted(negatives, plan),
    mean: decimal(mean(pairs.map(mean))),
    squares: decimal(mean(pairs.map((values) => squaresOf(values) / size))),
    products: decimal(mean(pairs.map((values) => (sum(values) ** 2 - squaresOf(values)) / (size * (size - 1))))),
  };
}

function calibration(rows: readonly Row[], name: LeafName, plan: Plan): Leaf {
  const bins = grouped(rows, ({ score }) => Math.min(9, Math.floor(10 * score)));
  const error = sum(bins.map((bin) => Math.abs(sum(bin.map(({ label, score }) => label - score))))) / rows.length;
  const brier = mean(rows.map(({ label, score }) => (label - score) ** 2));
  return { name, kind: "calibration", ...counted(rows, plan), error: decimal(error), brier: decimal(brier) };
}

function uncapped(
  rows: readonly Row[],
  name: LeafName,
  plan: Plan,
): { measured: string; over: string; championOver?: string } {
  const errorsOf = (isChampion: boolean): number[] =>
    rows.map((row) => Math.abs((isChampion ? row.championScore : row.score) - row.label));
  const weights = rows.map(({ weight }) => (plan.weight ? weight : 1));
  const power = name.value === "squared-error" ? 2 : 1;
  const meanOf = (errors: number[]): number =>
    sum(errors.map((error, index) => weights[index]! * error ** power)) / sum(weights);
  const overIn = (errors: number[]): string => String(errors.filter((error) => error > Number(plan.scale)).length);
  const own = errorsOf(name.of === "champion");
  if (name.of !== "difference") return { measured: String(meanOf(own)), over: overIn(own) };
  return {
    measured: String(meanOf(own) - meanOf(errorsOf(true))),
    over: overIn(own),
    championOver: overIn(errorsOf(true)),
  };
}

export function leafOf(
  all: readonly Row[],
  groupings: readonly Grouping[],
  { name, kind }: Pick<Leaf, "name" | "kind">,
  plan: Plan,
): Leaf {
  const sex = name.group && groupings[name.group[0]]!.groups[name.group[1]]!.values[0];
  const own = (row: Row): number => valueIn(row, name.value, name, plan, name.of === "champion");
  const champions = (row: Row): number => valueIn(row, name.value, name, plan, true);
  const rows = all
    .filter((row) => sex === undefined || row.sex === sex)
    .filter((row) => !name.given || valueIn(row, name.given, name, plan, name.of === "champion"))
    .filter((row) => name.of !== "wins" || own(row) !== champions(row));
  if (kind === "ranking") return ranking(rows, name, plan);
  if (kind === "calibration") return calibration(rows, name, plan);
  if (kind === "unbounded")
    return { name, kind, count: String(rows.length), measured: uncapped(rows, name, plan).measured };
  const valueFor = (row: Row): number => {
    const difference = own(row) - champions(row);
    const value =
      name.of === "differs" ? Math.abs(difference) : name.of === "difference" ? (1 + difference) / 2 : own(row);
    return name.weighted
      ? (row.weight / Number(plan.weight!.max)) * (name.weighted === "value" ? value : 1 - value)
      : value;
  };
  const values = drawsOf(rows, plan).map((draw) => mean(draw.map(valueFor)));
  if (kind === "rate") return { name, kind, ...counted(rows, plan), ones: String(sum(values)) };
  const isCapped = name.value.endsWith("-error") && name.weighted !== "complement";
  const moments = { mean: decimal(mean(values)), variance: decimal(variance(values)) };
  return { name, kind, ...counted(rows, plan), ...moments, ...(isCapped && { uncapped: uncapped(rows, name, plan) }) };
}
