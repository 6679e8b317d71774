import type { Operation } from "../../checker/format/index.js";
import { axisOf, broadcastShapes, exactSizeOf, type Shape, ShapeError, sameShape, showShape } from "./shape.js";

function demand(holds: boolean, message: () => string): void {
  if (!holds) throw new ShapeError(message());
}

function replaced(shape: Shape, axis: number, lengths: Shape): Shape {
  return shape.toSpliced(axisOf(shape, axis), 1, ...lengths);
}

function sliceShape({ start, stride, shape }: Operation<"slice">, from: Shape): Shape {
  const fits = (length: number, axis: number): boolean => {
    const ends = [start[axis]!, start[axis]! + (shape[axis]! - 1) * stride[axis]!];
    return stride[axis] !== 0 && ends.every((index) => Number.isInteger(index) && index >= 0 && index < length);
  };
  demand(
    shape.length === from.length && from.every(fits),
    () => `a slice of ${showShape(shape)} from ${showShape(start)} doesn't fit in ${showShape(from)}`,
  );
  return shape;
}

function windowsShape({ axis, length, stride, dilation }: Operation<"windows">, from: Shape): Shape {
  const room = from[axisOf(from, axis)]! - dilation * (length - 1) - 1;
  demand(
    room >= 0 && [length, stride, dilation].every((n) => Number.isSafeInteger(n) && n >= 1),
    () =>
      `a window of ${length} (stride ${stride}, dilation ${dilation}) doesn't fit axis ${axis} of ${showShape(from)}`,
  );
  return [...replaced(from, axis, [Math.floor(room / stride) + 1]), length];
}

function joinedShape(axis: number, parts: readonly Shape[]): Shape {
  const rest = replaced(parts[0] ?? [], axis, []);
  demand(
    parts.every((part) => sameShape(replaced(part, axis, []), rest)),
    () => `shapes ${parts.map(showShape).join(", ")} can't be joined along axis ${axis}`,
  );
  return replaced(parts[0]!, axis, [parts.reduce((total, part) => total + part.at(axis)!, 0)]);
}

function productShape(u: Shape, v: Shape): Shape {
  demand(
    u.length >= 2 && v.length >= 2 && u.at(-1) === v.at(-2),
    () => `shapes ${showShape(u)} and ${showShape(v)} have no matrix product`,
  );
  return [...broadcastShapes(u.slice(0, -2), v.slice(0, -2)), u.at(-2)!, v.at(-1)!];
}

function distinctAxes(shape: Shape, axes: readonly number[]): Set<number> {
  const distinct = new Set(axes.map((axis) => axisOf(shape, axis)));
  demand(distinct.size === axes.length, () => `axes ${showShape(axes)} repeat`);
  return distinct;
}

function uncheckedShape(step: Operation, premises: readonly Shape[]): Shape {
  const [u = [], v = []] = premises;
  const cannot = (verb: string, to: Shape) => (): string => `can't ${verb} ${showShape(u)} to ${showShape(to)}`;
  switch (step.op) {
    case "input":
    case "parameter":
    case "constant":
    case "frozen":
    case "fixed-point":
      return step.shape;
    case "iota":
      return [step.length];
    case "route":
      return [step.trees];
    case "reshape":
      demand(exactSizeOf(checkedShape(step.shape)) === exactSizeOf(u), cannot("reshape", step.shape));
      return step.shape;
    case "broadcast":
      demand(sameShape(broadcastShapes(u, step.shape), step.shape), cannot("broadcast", step.shape));
      return step.shape;
    case "transpose":
      demand(distinctAxes(u, step.axes).size === u.length, cannot("transpose", step.axes));
      return step.axes.map((axis) => u[axis]!);
    case "slice":
      return sliceShape(step, u);
    case "windows":
      return windowsShape(step, u);
    case "gather":
      return replaced(u, step.axis, v);
    case "concatenate":
      return joinedShape(step.axis, premises);
    case "sum":
    case "mean": {
      const reduced = distinctAxes(u, step.axes);
      return u.map((length, axis) => (reduced.has(axis) ? 1 : length));
    }
    case "reduce-max":
    case "argmax":
      return replaced(u, step.axis, [1]);
    case "cumsum":
    case "ranks":
      return replaced(u, step.axis, [u.at(step.axis)!]);
    case "contract":
      return productShape(u, v);
    case "scatter-add":
      demand(sameShape(u.slice(0, v.length), v), cannot("match updates of", v));
      return [step.length, ...u.slice(v.length)];
    default:
      return premises.length === 1 ? u : broadcastShapes(...premises);
  }
}

function checkedShape(shape: Shape): Shape {
  demand(
    shape.every((length) => Number.isSafeInteger(length) && length >= 1),
    () => `shape ${showShape(shape)} has a dimension that is not a whole number from 1 to 2^53`,
  );
  return shape;
}

/** The shape of a primitive step. Throws a ShapeError if its premises don't fit. */
export const resultShape = (step: Operation, premises: readonly Shape[]): Shape =>
  checkedShape(uncheckedShape(step, premises));
