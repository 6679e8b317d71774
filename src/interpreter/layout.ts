/** Kernels that only move data. */
import type { Operation } from "../../checker/format/index.js";
import { axisOf, type Shape, sizeOf, stridesOf } from "../program/shape.js";
import { allocate, type Value } from "../program/value.js";

/** Reads index i of the result from `offset` + Σ iₐ·stridesₐ. */
function strided(source: Float64Array, shape: Shape, strides: readonly number[], offset = 0): Float64Array {
  const result = allocate(shape);
  const index = shape.map(() => 0);
  let from = offset;
  for (let to = 0; to < result.length; to++) {
    result[to] = source[from]!;
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      from += strides[axis]!;
      if (++index[axis]! < shape[axis]!) break;
      from -= strides[axis]! * shape[axis]!;
      index[axis] = 0;
    }
  }
  return result;
}

export function broadcast(u: Value, shape: Shape): Float64Array {
  if (u.data.length === sizeOf(shape)) return u.data;
  const own = stridesOf(u.shape).map((stride, axis) => (u.shape[axis] === 1 ? 0 : stride));
  return strided(u.data, shape, [...shape.slice(own.length).map(() => 0), ...own]);
}

export function transpose(u: Value, axes: readonly number[], shape: Shape): Float64Array {
  const strides = stridesOf(u.shape);
  return strided(
    u.data,
    shape,
    axes.map((axis) => strides[axis]!),
  );
}

export function slice(u: Value, { start, stride, shape }: Operation<"slice">): Float64Array {
  const strides = stridesOf(u.shape);
  const offset = strides.reduce((total, own, axis) => total + own * start[axis]!, 0);
  return strided(
    u.data,
    shape,
    strides.map((own, axis) => own * stride[axis]!),
    offset,
  );
}

export function windows(u: Value, step: Operation<"windows">, shape: Shape): Float64Array {
  const axis = axisOf(u.shape, step.axis);
  const strides = stridesOf(u.shape);
  return strided(u.data, shape, [...strides.with(axis, strides[axis]! * step.stride), strides[axis]! * step.dilation]);
}

/** The sizes before, along and after an axis. */
export function around(shape: Shape, axis: number): [number, number, number] {
  const at = axisOf(shape, axis);
  return [sizeOf(shape.slice(0, at)), shape[at]!, sizeOf(shape.slice(at + 1))];
}

export const clampedIndex = (index: number, length: number): number =>
  index > 0 ? Math.min(Math.floor(index), length - 1) : 0;

export function gather(table: Value, index: Value, axis: number, shape: Shape): Float64Array {
  const [before, length, after] = around(table.shape, axis);
  const result = allocate(shape);
  let to = 0;
  for (let outer = 0; outer < before; outer++) {
    for (const row of index.data) {
      const from = (outer * length + clampedIndex(row, length)) * after;
      for (let inner = 0; inner < after; inner++) result[to++] = table.data[from + inner]!;
    }
  }
  return result;
}

export function concatenate(parts: readonly Value[], axis: number, shape: Shape): Float64Array {
  const [before] = around(shape, axis);
  const result = allocate(shape);
  let to = 0;
  for (let outer = 0; outer < before; outer++) {
    for (const { data } of parts) {
      const block = data.length / before;
      result.set(data.subarray(outer * block, (outer + 1) * block), to);
      to += block;
    }
  }
  return result;
}
