/** A test set's results as numbers: each one's estimate, its interval, and how it stands to its goal. */
import type { Interval, Leaf, Metric, Plan, TestSet } from "../format/types.js";
import { isLess, parseRational } from "../kernel/exact.js";
import { hasGoal } from "../kernel/results/metrics.js";
import { type ClosureRule, Leaves, type Quantity } from "../kernel/results/quantity.js";
import { shapesOf } from "../kernel/results/shape.js";
import { metricFileOf } from "../plan/file.js";
import type { Figures, GoalStatus, ResultSummary } from "./types.js";

const inLabelUnits = ({ name }: Leaf, measured: string): number =>
  name.value === "squared-error" ? Math.sqrt(Number(measured)) : Number(measured);

/** NaN stands for an estimate that doesn't exist, since it passes through every rule. */
function leafEstimate(leaf: Leaf): number {
  if (leaf.kind === "ranking")
    return [leaf.positives.count, leaf.negatives.count].includes("0") ? NaN : Number(leaf.mean);
  if (leaf.count === "0") return NaN;
  if (leaf.kind === "rate") return Number(leaf.ones) / Number(leaf.count);
  if (leaf.kind === "calibration") return (1 + Number(leaf.error)) / 2;
  return leaf.kind === "mean" ? Number(leaf.mean) : inLabelUnits(leaf, leaf.measured);
}

const ESTIMATES: Record<Exclude<ClosureRule, "scale">, (of: [number, number], factor: number) => number> = {
  complement: ([a]) => 1 - a,
  signed: ([a]) => 2 * a - 1,
  "positive-part": ([a]) => Math.max(0, a),
  f1: ([a]) => (2 * a) / (1 + a),
  root: ([a]) => Math.sqrt(a),
  times: ([a], factor) => a * factor,
  average: (of) => of.reduce((sum, a) => sum + a) / of.length,
  difference: ([a, b]) => a - b,
  ratio: ([a, b]) => Math.min(1, a / b),
  share: ([a, b]) => a / (a + b),
  least: (of) => Math.min(...of),
  greatest: (of) => Math.max(...of),
  paired: ([p, q]) => (q === 0 ? 0 : q * (2 * p - 1)),
};

function estimateOf(quantity: Quantity, leaves: Leaves): number {
  if (quantity.rule === "range") return NaN;
  if ("name" in quantity) return leafEstimate(leaves.find(quantity.name)!);
  const of = quantity.of.map((premise) => estimateOf(premise, leaves)) as [number, number];
  if (quantity.rule === "scale") {
    // An estimate is never capped.
    const leaf = leaves.capped(quantity);
    return Number.isNaN(of[0]) ? NaN : inLabelUnits(leaf, leaf.uncapped!.measured);
  }
  const { numerator = 1n, denominator = 1n } = quantity.factor ?? {};
  return ESTIMATES[quantity.rule](of, Number(numerator) / Number(denominator));
}

function figuresOf(quantity: Quantity | undefined, interval: Interval | undefined, leaves: Leaves): Figures {
  const estimate = quantity ? estimateOf(quantity, leaves) : NaN;
  const endOf = (bound: string | null = null): number | null => (bound === null ? null : Number(bound));
  return {
    estimate: Number.isFinite(estimate) ? estimate : null,
    lower: endOf(interval?.lower.bound),
    upper: endOf(interval?.upper.bound),
  };
}

/** Exactly, and with a missing end as infinite. */
function statusOf({ atLeast, atMost }: Metric, interval: Interval | undefined): GoalStatus {
  const lower = interval?.lower.bound ?? undefined;
  const upper = interval?.upper.bound ?? undefined;
  const isBelow = (a: string | undefined, b: string | undefined): boolean =>
    a !== undefined && b !== undefined && isLess(parseRational(a), parseRational(b));
  if (isBelow(upper, atLeast) || isBelow(atMost, lower)) return "failed";
  const clearsFloor = atLeast === undefined || (lower !== undefined && !isBelow(lower, atLeast));
  const clearsCeiling = atMost === undefined || (upper !== undefined && !isBelow(atMost, upper));
  return clearsFloor && clearsCeiling ? "met" : "undecided";
}

/** If the estimate stayed where it is, and the interval narrowed as 1/√n until it left the goal's limits out. */
function moreRowsFor(
  { atLeast, atMost }: Metric<number>,
  { estimate, lower, upper }: Figures,
  rows: number,
): number | null {
  if (estimate === null) return null;
  const growthFor = (limit: number): number => {
    const end = limit < estimate ? lower : upper;
    return end === null ? Infinity : ((end - estimate) / (limit - estimate)) ** 2;
  };
  const limits = [atLeast, atMost].filter((limit) => limit !== undefined);
  const more = rows * (Math.max(...limits.map(growthFor)) - 1);
  return Number.isFinite(more) ? Math.max(1, Math.ceil(Number(more.toPrecision(2)))) : null;
}

/** Of a test set that the kernel accepts. */
export function summariseResults(test: TestSet, plan: Plan, delta: string): ResultSummary[] {
  const leaves = new Leaves(test.leaves);
  const metrics = test.results.map(({ metric }) => metric);
  return shapesOf(metrics, { plan, delta, test }).map((shape, index) => {
    const { interval, groups: intervals } = test.results[index]!;
    const { groups: _, ...own } = metricFileOf(shape.metric);
    const figures = figuresOf(shape.quantity, interval, leaves);
    const status = hasGoal(shape.metric) ? statusOf(shape.metric, interval) : undefined;
    const groups = shape.groups?.map(({ values, rows = null, units, quantity }, place) => ({
      group: values,
      rows,
      ...(units && { units }),
      ...figuresOf(quantity, intervals![place], leaves),
    }));
    const leftOut = groups?.reduce((rest, { rows }) => rest - BigInt(rows ?? 0), BigInt(test.examples));
    return {
      ...own,
      ...(shape.class !== undefined && { class: test.classes![shape.class]! }),
      ...figures,
      ...(status && { status }),
      ...(status === "undecided" && { moreRows: moreRowsFor(own, figures, Number(test.examples)) }),
      ...(groups && { groups, rowsLeftOut: String(leftOut) }),
    };
  });
}
