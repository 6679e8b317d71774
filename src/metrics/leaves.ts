/** Counts the leaves that the checker's table of metrics asks for. */
import type { Leaf, LeafCounts, LeafName, Uncapped } from "../../checker/format/index.js";
import type { Records } from "../measure/records.js";
import { calibrationOf } from "./calibration.js";
import { cellsOf, isOfAnswersAlone, rateOver } from "./cells.js";
import { figure, momentsOf, nearestDecimal, type RowList } from "./moments.js";
import { rankingOf } from "./ranking.js";
import { answersOf, type Context, errorsOf, ROW_VALUES, type RowFunction } from "./row-values.js";

type Value = keyof typeof ROW_VALUES;

/** The value and the condition, once the champion and the weights are taken into them. */
function functionsOf(context: Context): { value: RowFunction; given?: RowFunction } {
  const { records, name } = context;
  const own = ROW_VALUES[name.value as Value](context);
  let value = own;
  let given = name.given && ROW_VALUES[name.given](context);
  if (name.of && name.of !== "champion") {
    const theirs = ROW_VALUES[name.value as Value]({ ...context, whose: records.champion! });
    const condition = given;
    if (name.of === "difference") value = (row) => (1 + own(row) - theirs(row)) / 2;
    else if (name.of === "differs") value = (row) => Number(own(row) !== theirs(row));
    else given = (row) => Number(own(row) !== theirs(row) && (!condition || condition(row) === 1));
  }
  const { weights } = records;
  const plain = value;
  if (name.weighted === "value") value = (row) => weights![row]! * plain(row);
  if (name.weighted === "complement") value = (row) => weights![row]! * (1 - plain(row));
  return { value, given };
}

/** What a regression's errors come to in the label's own units. */
function uncappedOf(context: Context, rows: RowList): Uncapped {
  const { records, name, scale } = context;
  const { weights } = records;
  const power = name.value === "squared-error" ? 2 : 1;
  const ours = errorsOf(context);
  const theirs = name.of === "difference" ? errorsOf({ ...context, whose: records.champion! }) : undefined;
  const weight: RowFunction = (row) => (weights ? weights[row]! : 1);
  const total = momentsOf(
    records,
    rows,
    (row) => weight(row) * (ours(row) ** power - (theirs?.(row) ?? 0) ** power),
  ).sum;
  const over = (error: RowFunction): string =>
    String(rows.reduce((count, row) => count + Number(error(row) > scale), 0));
  return {
    measured: figure(total === 0 ? 0 : total / momentsOf(records, rows, weight).sum),
    over: over(ours),
    ...(theirs && { championOver: over(theirs) }),
  };
}

function countsOf(context: Context, kind: Leaf["kind"], rows: RowList): LeafCounts {
  const { records, whose, name } = context;
  if (kind === "ranking")
    return rankingOf(records, rows, name.class!, name.of as "champion" | "difference" | undefined);
  if (kind === "calibration") return calibrationOf(records, whose, rows, name.class!);
  const { value, given } = functionsOf(context);
  const { count, copies, sum, mean, variance } = momentsOf(records, rows, value, given);
  const draws = { count: String(count), copies: String(copies) };
  if (kind === "rate") return { kind, ...draws, ones: String(sum) };
  if (kind === "unbounded") return { kind, count: draws.count, measured: uncappedOf(context, rows).measured };
  const isError = name.value.endsWith("-error") && name.weighted !== "complement";
  const moments = { mean: nearestDecimal(mean), variance: nearestDecimal(variance) };
  return { kind, ...draws, ...moments, ...(isError && { uncapped: uncappedOf(context, rows) }) };
}

const ABOUT_ITS_CLASS: readonly unknown[] = ["label-is", "answer-is", "label-or-answer-is"];

/** Each class's rows: those that have it as a label or an answer. A thousand classes then take one pass, not a thousand. */
function rowsOfClasses({ labels, model, champion }: Records, rows: RowList): RowList[] {
  const answers = [model, champion].flatMap((whose) => (whose?.outcomes.answers ? [answersOf(whose)] : []));
  const lists = model.places.map((): number[] => []);
  const put = (place: number, row: number): unknown => lists[place]!.at(-1) === row || lists[place]!.push(row);
  for (const row of rows) {
    if (labels) put(labels[row]!, row);
    for (const answer of answers) put(answer(row), row);
  }
  return lists.map((list) => Int32Array.from(list));
}

const FEW_CLASSES = 16;

function memoised<T>(compute: (rows: RowList) => T): (rows: RowList) => T {
  const known = new Map<RowList, T>();
  return (rows) => known.get(rows) ?? known.set(rows, compute(rows)).get(rows)!;
}

export function countLeaves(
  records: Records,
  needed: readonly Pick<Leaf, "name" | "kind">[],
  rowsOf: (name: LeafName) => RowList,
  scale: number,
): Leaf[] {
  const hasFewClasses = records.model.places.length <= FEW_CLASSES;
  const cellsIn = memoised((rows) => cellsOf(records, rows));
  const classesIn = memoised((rows) => rowsOfClasses(records, rows));
  return needed.map(({ name, kind }) => {
    const rows = rowsOf(name);
    const context = { records, whose: name.of === "champion" ? records.champion! : records.model, name, scale };
    if (hasFewClasses && kind === "rate" && isOfAnswersAlone(name)) {
      const { value, given } = functionsOf(context);
      return { name, ...rateOver(cellsIn(rows), value, given) };
    }
    const isOfOneClass = !hasFewClasses && ABOUT_ITS_CLASS.includes(name.given);
    return { name, ...countsOf(context, kind, isOfOneClass ? classesIn(rows)[name.class!]! : rows) };
  });
}
