/** Fixed tables that follow a rule are built from iota, so that a certificate need neither write them out nor assume them. */
import type { Builder } from "../../program/builder.js";
import { indices, type Shape, stridesOf } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";

export interface Pattern {
  /** Equal values; whole numbers in even steps; a few runs; equal diagonals; or positions times frequencies. */
  readonly kind: "uniform" | "progression" | "runs" | "banded" | "angles";
  build(builder: Builder): Tensor;
}

type Numbers = Float64Array;

const MOST_RUNS = 64;
const LEAST_LENGTH = 3;

const along = (builder: Builder, shape: Shape, axis: number): Tensor =>
  builder.iota(shape[axis]!).reshape(shape.map((length, at) => (at === axis ? length : 1)));

function progression(values: Numbers, shape: Shape): Pattern | undefined {
  const strides = stridesOf(shape);
  const steps = strides.map((stride) => values[stride]! - values[0]!);
  const expected = (at: number): number =>
    steps.reduce((sum, step, axis) => sum + step * (Math.floor(at / strides[axis]!) % shape[axis]!), values[0]!);
  const holds = values.every((value, at) => Number.isSafeInteger(value) && value === expected(at));
  if (!holds || values.length < LEAST_LENGTH) return undefined;
  const build = (builder: Builder): Tensor =>
    steps
      .map((step, axis) => along(builder, shape, axis).mul(step))
      .reduce((sum, term) => sum.add(term))
      .add(values[0]!);
  return { kind: "progression", build };
}

function runs(line: Numbers): Pattern | undefined {
  const lasts: number[] = [];
  for (let at = 1; at < line.length && lasts.length < MOST_RUNS; at++)
    if (line[at] !== line[at - 1]) lasts.push(at - 1);
  if (lasts.length >= Math.min(MOST_RUNS, line.length / 2)) return undefined;
  const build = (builder: Builder): Tensor => {
    const run = builder.iota(line.length).reshape([-1, 1]).sub(builder.constant(lasts)).step().sum(1).reshape([-1]);
    return builder.constant([...lasts.map((at) => line[at]!), line.at(-1)!]).gather(run);
  };
  return { kind: "runs", build };
}

/** The value on each diagonal, from the bottom left, if entry (i, j) depends only on j − i. */
export function diagonalsOf(values: Numbers, [rows = 0, columns = 0]: Shape): Numbers | undefined {
  for (let at = columns; at < values.length; at++) {
    if (at % columns !== 0 && values[at] !== values[at - columns - 1]) return undefined;
  }
  return new Float64Array(rows + columns - 1).map(
    (_, at) => values[at < rows ? (rows - 1 - at) * columns : at - rows + 1]!,
  );
}

/** A causal or a sliding mask. */
function banded(values: Numbers, shape: Shape): Pattern | undefined {
  const [[rows = 0, columns = 0], diagonals] = [shape, diagonalsOf(values, shape)];
  const line = diagonals && runs(diagonals);
  if (!line || Math.min(rows, columns) < LEAST_LENGTH) return undefined;
  const diagonal = (builder: Builder): Tensor =>
    builder
      .iota(columns)
      .sub(builder.iota(rows).reshape([rows, 1]))
      .add(rows - 1);
  return { kind: "banded", build: (builder) => line.build(builder).gather(diagonal(builder)) };
}

/** The frequencies, if a matrix is those times the positions along `axis`, multiplied out in float32. */
export function frequenciesOf(values: Numbers, shape: Shape, axis: number): number[] | undefined {
  const strides = stridesOf(shape);
  const [step, across, count] = [strides[axis]!, strides[1 - axis]!, shape[1 - axis]!];
  const frequencies = indices(count).map((at) => values[step + at * across]!);
  const holds = values.every((value, at) => {
    const exact = (Math.floor(at / step) % shape[axis]!) * frequencies[Math.floor(at / across) % count]!;
    return Math.abs(value - exact) <= 2 ** -23 * Math.abs(exact);
  });
  return holds && shape[axis]! >= LEAST_LENGTH ? frequencies : undefined;
}

function angles(values: Numbers, shape: Shape, axis: number): Pattern | undefined {
  const frequencies = frequenciesOf(values, shape, axis);
  if (!frequencies) return undefined;
  const build = (builder: Builder): Tensor =>
    along(builder, shape, axis).mul(builder.constant(frequencies, shape.with(axis, 1)));
  return { kind: "angles", build };
}

/** The table without the axes along which it only repeats; they keep length 1. */
export function withoutRepeats(table: Numbers, whole: Shape): [Numbers, Shape] {
  let [values, shape] = [table, whole];
  for (const [axis, length] of whole.entries()) {
    const [stride, from] = [stridesOf(shape)[axis]!, values];
    const repeats = (value: number, at: number): boolean =>
      at % (stride * length) < stride || value === from[at - stride];
    if (length === 1 || !from.every(repeats)) continue;
    values = new Float64Array(from.length / length).map(
      (_, at) => from[(at - (at % stride)) * length + (at % stride)]!,
    );
    shape = shape.with(axis, 1);
  }
  return [values, shape];
}

function coreOf(values: Numbers, shape: Shape): Pattern | undefined {
  if (shape.length === 0) return { kind: "uniform", build: (builder) => builder.lift(values[0]!) };
  const even = progression(values, shape);
  if (even || shape.length > 2) return even;
  if (shape.length === 1) return runs(values);
  return banded(values, shape) ?? angles(values, shape, 0) ?? angles(values, shape, 1);
}

export function patternOf(table: Numbers, whole: Shape): Pattern | undefined {
  const [values, shape] = withoutRepeats(table, whole);
  const core = coreOf(
    values,
    shape.filter((length) => length > 1),
  );
  const build = (builder: Builder): Tensor => {
    const built = core!.build(builder);
    return (built.rank === 0 ? built : built.reshape(shape)).broadcast(whole);
  };
  return core && { kind: core.kind, build };
}

const MOST_PLAIN = 4;

/** Numbers that are held fixed, in the least room that they allow. */
export function compact(builder: Builder, table: ArrayLike<number>, whole: Shape, name?: string): Tensor {
  if (table.length <= MOST_PLAIN) return builder.constant(table, whole, name);
  const numbers = table instanceof Float64Array ? table : Float64Array.from(table);
  const [values, shape] = withoutRepeats(numbers, whole);
  return (patternOf(values, shape)?.build(builder) ?? builder.constant(values, shape, name)).broadcast(whole);
}
