/** From a test set's records to its guarantees and results. */
import { type Phrase, phrase, Rejection } from "../../checker/base/index.js";
import {
  type Champion,
  inputLimits,
  type LeafName,
  type Metric,
  type Part,
  type Plan,
  type Score,
  type Subject,
  type TestSet,
} from "../../checker/format/index.js";
import { classOf, leavesNeeded, metricNameOf, type ResultSetting } from "../../checker/kernel/index.js";
import { refuse } from "../base/errors.js";
import { grouped, quoted } from "../base/wording.js";
import type { Measurement } from "../measure/measure.js";
import { curvesOf } from "../metrics/curves.js";
import { countLeaves } from "../metrics/leaves.js";
import { hasLoss, scoreOf } from "../metrics/loss.js";
import type { RowList } from "../metrics/moments.js";
import { hasMixedUnit } from "../metrics/ranking.js";
import { allRows, type Subgroups, subgroupsOf } from "../metrics/row-lists.js";
import { option } from "../options/table.js";
import { needsOf } from "../plan/needs.js";
import { leastBound } from "./guarantees.js";
import { deriveResults } from "./intervals/index.js";
import { type DataSubjects, notFiniteOf, predictionsOf, sampleOf } from "./sample.js";

export interface TestRequest {
  plan: Plan;
  delta: string;
  tries: bigint;
  files: DataSubjects;
  champion?: { files: readonly Subject[]; predictions?: readonly Subject[] };
  overlap?: number;
  /** Set where the metrics are only defaults, so that one which the rows don't allow is left out, with a note. */
  notes?: Phrase[];
}

/** Splits the rows once for each list of columns. */
export class Splits {
  readonly all: RowList;
  private readonly known = new Map<string, Subgroups>();

  constructor(private readonly measured: Measurement) {
    this.all = allRows(measured.records);
  }

  by(columns: readonly string[]): Subgroups {
    const key = JSON.stringify(columns);
    if (!this.known.has(key)) this.known.set(key, subgroupsOf(this.measured.records, this.all, columns));
    return this.known.get(key)!;
  }

  /** One for each list of columns that the metrics have. */
  of(metrics: readonly Metric[]): Subgroups[] {
    return [...new Set(metrics.flatMap(({ by }) => (by ? [this.by(by)] : [])))];
  }

  /** A column's groups, with the small ones pooled under no name so that the parts add up to the whole. */
  parts(name: string): { by: string; value: string | null; rows: RowList }[] {
    const { name: by, codes, values } = this.measured.records.subgroups.get(name)!;
    const { lists, grouping } = this.by([name]);
    const named = lists.map((rows) => ({ by, value: values[codes[rows[0]!]!]!, rows }));
    if (grouping.unnamed === "0") return named;
    const isNamed = new Set(lists.map((rows) => codes[rows[0]!]));
    return [...named, { by, value: null, rows: this.all.filter((row) => !isNamed.has(codes[row])) }];
  }
}

function lossBounds(
  measured: Measurement,
  splits: Splits,
  whole: Score,
  request: TestRequest,
): Pick<TestSet, "bound" | "parts"> {
  const { plan, delta, tries } = request;
  if (!hasLoss(measured.records)) return { parts: [] };
  const boundOf = (score: Score, shares: readonly bigint[]): string =>
    leastBound({ delta, reading: {} }, (guarantees, bound) => guarantees.tested(score, bound, shares));
  const columns = new Map(plan.by?.map((name) => [measured.set.subgroups.get(name), name]));
  const found = [...columns.values()].flatMap((name) => splits.parts(name));
  if (found.length > inputLimits.parts) {
    const message = phrase`${option("by")} makes over ${grouped(inputLimits.parts)} parts. Add a column that puts the values into a few groups.`;
    refuse("limit", message, option("by"));
  }
  const parts = found.map(({ by, value, rows }): Part => {
    const score = scoreOf(measured.records, rows);
    return { by, value, ...score, bound: boundOf(score, [tries, BigInt(found.length)]) };
  });
  return { bound: boundOf(whole, [tries]), parts };
}

function championOf({ champion }: Measurement, { champion: given }: TestRequest): Champion {
  const { answer, cautions } = champion!;
  return {
    files: given!.files,
    answer,
    ...predictionsOf(champion!, given!.predictions),
    ...notFiniteOf(champion!),
    cautions,
  };
}

function withoutMixedUnits(
  { records, metrics, model, unit }: Measurement,
  { plan, notes }: TestRequest,
): readonly Metric[] {
  const isMixed = (metric: Metric): boolean =>
    metricNameOf(metric) === "auc" && hasMixedUnit(records, classOf(metric, plan, model.rules!.classes)!);
  if (!metrics.some(isMixed)) return metrics;
  const why = `some value of ${quoted(unit!)} has rows of both classes, so positives and negatives are not independent`;
  if (!notes)
    refuse(
      "usage",
      `The metric auc has no interval here: ${why}. Keep one row for each, or use other metrics.`,
      option("plan"),
    );
  notes.push(`AUC is left out, since ${why}.`);
  return metrics.filter((metric) => !isMixed(metric));
}

/** Beyond this many, default results for each group would only bury the parts. */
const MOST_DEFAULT_GROUPS = 2000;

function withinLimits(
  metrics: readonly Metric[],
  splits: Splits,
  settingOf: (metrics: readonly Metric[]) => ResultSetting,
  notes?: Phrase[],
): readonly Metric[] {
  const groups = metrics.reduce((count, { by }) => count + (by ? splits.by(by).lists.length : 0), 0);
  if (!notes || groups === 0) return metrics;
  try {
    if (groups <= MOST_DEFAULT_GROUPS && leavesNeeded(metrics, settingOf(metrics))) return metrics;
  } catch (error) {
    if (!(error instanceof Rejection) || error.code !== "limit") throw error;
  }
  notes.push(phrase`There are too many groups to give each the default metrics. Choose some in a ${option("plan")}.`);
  return metrics.filter(({ by }) => !by);
}

export function testSetOf(measured: Measurement, request: TestRequest, splits = new Splits(measured)): TestSet {
  const { plan, delta, tries, files, overlap } = request;
  const { set, records, model } = measured;
  const score = scoreOf(records, splits.all);
  // The test set names the evaluation, since the name of a log of predictions may be only its file's.
  const answers = set.model.predictions?.source.log;
  const log = set.data.log ?? answers;
  const classes = model.rules?.classes;
  const head = {
    ...sampleOf(measured, splits.all, score, files),
    tries: String(tries),
    ...lossBounds(measured, splits, score, request),
    ...(overlap !== undefined && { overlap: String(overlap) }),
    ...(classes && { classes }),
    ...(log && { log: { tool: log.tool, task: log.task, sampled: (answers ?? log).isSampled } }),
    ...(measured.champion && { champion: championOf(measured, request) }),
  };
  const settingOf = (metrics: readonly Metric[]): ResultSetting => ({
    plan,
    delta,
    test: { ...head, groupings: splits.of(metrics).map(({ grouping }) => grouping) },
  });
  const metrics = withinLimits(withoutMixedUnits(measured, request), splits, settingOf, request.notes);
  const setting = settingOf(metrics);
  const subgroups = splits.of(metrics);
  const rowsOf = ({ group }: LeafName): RowList => (group ? subgroups[group[0]]!.lists[group[1]]! : splits.all);
  const leaves = countLeaves(records, leavesNeeded(metrics, setting), rowsOf, Number(plan.scale ?? Infinity));
  const readsScores = (metric: Metric): boolean =>
    needsOf(metric).some((need) => need === "scores" || need === "probability");
  const drawn = metrics
    .filter(readsScores)
    .map((metric) => classOf(metric, plan, classes))
    .find((place) => place !== undefined);
  return {
    ...head,
    groupings: setting.test.groupings,
    leaves,
    results: deriveResults(metrics, setting, leaves),
    ...(drawn !== undefined && !head.notFinite && { curves: curvesOf(records, splits.all, drawn) }),
  };
}
