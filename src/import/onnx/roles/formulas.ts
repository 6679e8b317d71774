/** Makes a stored table again from a formula. Each gives the numbers that it needs, or undefined if any entry differs. */
import { indices, type Shape, sizeOf } from "../../../program/shape.js";
import { diagonalsOf, frequenciesOf, withoutRepeats } from "../patterns.js";
import { type DataType, isFloat } from "../types.js";
import { ladderOf } from "./ladders.js";
import { agrees, isShort, precisionOf } from "./short-numbers.js";

export interface Table {
  values: Float64Array;
  shape: Shape;
  type: DataType;
}

export type Formula = (table: Table) => readonly number[] | undefined;

const MOST_LEVELS = 8;
const MOST_EDGES = 4;
const MOST_LISTED = 8;

const ifShort = (numbers: readonly number[], type: DataType): readonly number[] | undefined =>
  numbers.every((number) => isShort(number, type)) ? numbers : undefined;

/** Without the axes along which the table only repeats. */
function coreOf({ values, shape }: Table): [Float64Array, Shape] {
  const [core, kept] = withoutRepeats(values, shape);
  return [core, kept.filter((length) => length > 1)];
}

export const uniform: Formula = ({ values, type }) =>
  values.every((value) => Object.is(value + 0, values[0]! + 0)) ? ifShort([values[0]!], type) : undefined;

/** A few numbers that are each short, as an operator's settings are. */
export const list: Formula = ({ values, type }) =>
  values.length <= MOST_LISTED ? ifShort(Array.from(values), type) : undefined;

/** The step of each of the nested loops that give these values, innermost first. */
function stepsOf(values: Float64Array, levels = MOST_LEVELS): number[] | undefined {
  if (values.length === 1) return [];
  const step = values[1]! - values[0]!;
  const breaks = (value: number, at: number): boolean => at > 0 && value - values[at - 1]! !== step;
  const firstBreak = values.findIndex(breaks);
  const run = firstBreak < 0 ? values.length : firstBreak;
  if (levels === 0 || values.length % run !== 0 || values.some((value, at) => at % run > 0 && breaks(value, at)))
    return undefined;
  const outer = stepsOf(
    values.filter((_, at) => at % run === 0),
    levels - 1,
  );
  return outer && [step, ...outer];
}

/** Whole numbers in even steps, or a sum of such ranges, as a shuffle of channels or a window's relative positions are. */
export const range: Formula = ({ values }) => {
  const steps = values.every(Number.isSafeInteger) ? stepsOf(values) : undefined;
  // Any two numbers are one step apart, and four often are two, so those prove nothing unless the steps are the least.
  const mayBeChance = steps && values.length === 2 * steps.length && steps.some((step, at) => Math.abs(step) > at + 1);
  if (!steps || mayBeChance) return undefined;
  return ifShort([values[0]!, ...steps], "int64");
};

/** Real numbers in even steps. */
export const realRange: Formula = ({ values, type }) => {
  const [first = 0, step] = [values[0], values[1]! - values[0]!];
  const precision = precisionOf(type, values[1]!);
  const twice = { ...precision, relative: 2 * precision.relative };
  return values.every((value, at) => agrees(value, first + at * step, twice))
    ? ifShort([first, step], type)
    : undefined;
};

/** A causal or band mask: a line with one edge, or a matrix whose diagonals have a few. */
export const band: Formula = (table) => {
  const [core, shape] = coreOf(table);
  const line = shape.length === 1 ? core : shape.length === 2 ? diagonalsOf(core, shape) : undefined;
  if (!line) return undefined;
  const edges: number[] = [];
  for (let at = 1; at < line.length && edges.length <= MOST_EDGES; at++) if (line[at] !== line[at - 1]) edges.push(at);
  const levels = [...new Set([0, ...edges].map((at) => line[at]!))];
  const most = shape.length === 2 ? MOST_EDGES : 1;
  if (edges.length > most || levels.length > 2 || !ifShort(levels, table.type)) return undefined;
  return [...levels, ...edges.map((at) => (shape.length === 2 ? at - shape[0]! : at))];
};

/** T5's bucket for a key that stands `ahead` of its query. Rounding may put a boundary's distance on either side. */
function isBucket(stored: number, ahead: number, buckets: number, farthest: number, isTwoWay: boolean): boolean {
  const count = isTwoWay ? buckets / 2 : buckets;
  const [distance, exact] = [isTwoWay ? Math.abs(ahead) : Math.max(-ahead, 0), Math.floor(count / 2)];
  const own = stored - (isTwoWay && ahead > 0 ? count : 0);
  if (distance < exact) return own === distance;
  const far = exact + (Math.log(distance / exact) / Math.log(farthest / exact)) * (count - exact);
  return [-1e-5, 1e-5].some((slack) => own === Math.min(Math.floor(far + slack), count - 1));
}

const BUCKETS = [4, 8, 16, 32, 64, 128, 256, 320];
const FARTHEST = [8, 16, 20, 32, 64, 128, 256, 512, 800, 1024, 2048];

/** Relative positions, clipped or in T5's buckets. */
export const buckets: Formula = (table) => {
  const [core, shape] = coreOf(table);
  const line = shape.length === 2 && core.every(Number.isInteger) ? diagonalsOf(core, shape) : undefined;
  if (!line) return undefined;
  const [first, last, middle] = [line[0]!, line.at(-1)!, shape[0]! - 1];
  const [low, high, slope] = [Math.min(first, last), Math.max(first, last), Math.sign(last - first)];
  const clipped = (at: number): number => Math.min(Math.max(line[middle]! + slope * (at - middle), low), high);
  if (line.every((value, at) => value === clipped(at))) return ifShort([low, high, line[middle]!], "int64");
  const settings = BUCKETS.flatMap((count) => FARTHEST.map((farthest) => [count, farthest] as const));
  return settings.find(([count, farthest]) =>
    [true, false].some((isTwoWay) =>
      line.every((value, at) => isBucket(value, at - middle, count, farthest, isTwoWay)),
    ),
  );
};

/** A ladder of frequencies, which may stand several times over. */
export const ladder: Formula = ({ values, type }) => {
  const rungs = [...new Set(values)];
  const places = new Map(indices(rungs.length).map((at) => [rungs[at]!, at]));
  if (!stepsOf(values.map((value) => places.get(value)!))) return undefined;
  return ladderOf(rungs[0]! < 0 ? rungs.map((rung) => -rung) : rungs, type);
};

/** The frequencies, if the table is positions times frequencies that an exporter has multiplied out. */
export function factorsOf(table: Table): number[] | undefined {
  const [core, shape] = coreOf(table);
  return shape.length === 2 ? (frequenciesOf(core, shape, 0) ?? frequenciesOf(core, shape, 1)) : undefined;
}

export const angles: Formula = (table) => {
  const frequencies = factorsOf(table);
  const row = frequencies && { values: Float64Array.from(frequencies), shape: [frequencies.length], type: table.type };
  return row && (ladder(row) ?? realRange(row));
};

/** Distinct names for classes or categories. Numbers that serve as names must each be short. */
export const names: Formula = ({ values, shape, type }) => {
  if (new Set(values).size < sizeOf(shape)) return undefined;
  return type === "string" ? [] : ifShort(Array.from(values), type);
};

/** Integers, or a few whole real numbers, as some exporters compute shapes in. */
export const sizes: Formula = ({ values, type }) =>
  !isFloat(type) || (values.length <= MOST_LISTED && values.every(Number.isInteger)) ? [] : undefined;
