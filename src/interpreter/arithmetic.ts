/** Kernels that compute. */
import { axisOf, indices, type Shape, sizeOf } from "../program/shape.js";
import { allocate, type Value } from "../program/value.js";
import { around, broadcast, clampedIndex } from "./layout.js";

export function elementwise(
  premises: readonly Value[],
  shape: Shape,
  f: (a: number, b: number, c: number) => number,
): Float64Array {
  const result = allocate(shape);
  const [a = result, b = a, c = a] = premises.map((premise) => broadcast(premise, shape));
  for (let i = 0; i < result.length; i++) result[i] = f(a[i]!, b[i]!, c[i]!);
  return result;
}

/** Maps each line along an axis to a line of the result. `f` may change the line that it is given. */
export function alongAxis(
  u: Value,
  axis: number,
  shape: Shape,
  f: (line: Float64Array) => ArrayLike<number>,
): Float64Array {
  const [before, length, after] = around(u.shape, axis);
  const result = allocate(shape);
  const line = new Float64Array(length);
  for (let outer = 0; outer < before; outer++) {
    for (let inner = 0; inner < after; inner++) {
      for (let i = 0; i < length; i++) line[i] = u.data[(outer * length + i) * after + inner]!;
      const mapped = f(line);
      for (let i = 0; i < mapped.length; i++) result[(outer * mapped.length + i) * after + inner] = mapped[i]!;
    }
  }
  return result;
}

export const total = (line: Float64Array): number => line.reduce((sum, value) => sum + value, 0);
export const greatest = (line: Float64Array): number => line.reduce((most, value) => Math.max(most, value));

export function sum(u: Value, axes: readonly number[]): Float64Array {
  const sumAxis = (value: Value, axis: number): Value => {
    const shape = value.shape.with(axisOf(value.shape, axis), 1);
    return { shape, data: alongAxis(value, axis, shape, (line) => [total(line)]) };
  };
  return axes.reduce(sumAxis, u).data;
}

export function runningSum(line: Float64Array): Float64Array {
  for (let i = 1; i < line.length; i++) line[i]! += line[i - 1]!;
  return line;
}

export function ranks(line: Float64Array): number[] {
  const order = indices(line.length).sort((i, j) => line[j]! - line[i]! || i - j);
  const result = new Array<number>(line.length);
  for (const [rank, index] of order.entries()) result[index] = rank;
  return result;
}

export function contract(u: Value, v: Value, shape: Shape): Float64Array {
  const batch = shape.slice(0, -2);
  const matricesOf = (value: Value): Float64Array => {
    const own = value.shape.slice(0, -2);
    return broadcast({ shape: own, data: Float64Array.from(indices(sizeOf(own))) }, batch);
  };
  const [rows, terms, columns] = [u.shape.at(-2)!, u.shape.at(-1)!, v.shape.at(-1)!];
  const [left, right, a, b, result] = [matricesOf(u), matricesOf(v), u.data, v.data, allocate(shape)];
  for (let matrix = 0; matrix < left.length; matrix++) {
    for (let row = 0; row < rows; row++) {
      const to = (matrix * rows + row) * columns;
      for (let term = 0; term < terms; term++) {
        const factor = a[(left[matrix]! * rows + row) * terms + term]!;
        const from = (right[matrix]! * terms + term) * columns;
        for (let column = 0; column < columns; column++) result[to + column]! += factor * b[from + column]!;
      }
    }
  }
  return result;
}

export function scatterAdd(u: Value, index: Value, shape: Shape): Float64Array {
  const result = allocate(shape);
  const width = sizeOf(shape.slice(1));
  for (const [row, target] of index.data.entries()) {
    const to = clampedIndex(target, shape[0]!) * width;
    for (let i = 0; i < width; i++) result[to + i]! += u.data[row * width + i]!;
  }
  return result;
}
