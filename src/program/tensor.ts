import type { Chain, Operation } from "../../checker/format/index.js";
import type { Builder } from "./builder.js";
import type { Facts } from "./facts/facts.js";
import type { Range } from "./facts/range.js";
import type { Node } from "./node.js";
import { axisOf, indices, type Shape, sameShape, sizeOf } from "./shape.js";

/** A number stands for a literal scalar. */
export type Operand = Tensor | number;

/**
 * A value in a program under construction. Its methods are the primitive steps of docs/reference/format.md, and a step that would
 * change nothing is left out. Division, roots, comparisons and whatever else is built from them are in src/layers.
 */
export class Tensor {
  constructor(
    readonly builder: Builder,
    readonly node: Node,
  ) {}

  get facts(): Facts {
    return this.node.facts;
  }
  get shape(): Shape {
    return this.facts.shape;
  }
  get range(): Range {
    return this.facts.range;
  }
  get rank(): number {
    return this.shape.length;
  }
  get size(): number {
    return sizeOf(this.shape);
  }
  /** Whether no input or parameter is upstream, so that `storedValue` can give its value. */
  get isStatic(): boolean {
    return !this.facts.readsInput && !this.facts.readsParameter;
  }

  /** The length of an axis; −1 is the last. */
  dim(axis: number): number {
    return this.shape[axisOf(this.shape, axis)]!;
  }

  /** One dimension may be −1, for whatever is left. */
  reshape(wanted: Shape): Tensor {
    const shape = wanted.map((length) => (length === -1 ? this.size / -sizeOf(wanted) : length));
    return sameShape(shape, this.shape) ? this : this.apply({ op: "reshape", shape });
  }
  transpose(order: readonly number[]): Tensor {
    const axes = order.map((axis) => axisOf(this.shape, axis));
    return sameShape(axes, indices(this.rank)) ? this : this.apply({ op: "transpose", axes });
  }
  /** `length` entries of one axis, from `start` in steps of `stride`, which may be negative. */
  slice(axis: number, start: number, length: number, stride = 1): Tensor {
    if (start === 0 && stride === 1 && length === this.dim(axis)) return this;
    const at = axisOf(this.shape, axis);
    const only = (value: number, others: number): number[] => this.shape.map((_, i) => (i === at ? value : others));
    return this.apply({
      op: "slice",
      start: only(start, 0),
      stride: only(stride, 1),
      shape: this.shape.with(at, length),
    });
  }
  broadcast(shape: Shape): Tensor {
    return sameShape(shape, this.shape) ? this : this.apply({ op: "broadcast", shape });
  }
  /** The axis becomes the windows' positions, and a last axis of `length` is added. */
  windows(axis: number, length: number, stride = 1, dilation = 1): Tensor {
    return this.apply({ op: "windows", axis, length, stride, dilation });
  }
  /** The axis is replaced by the index's axes. The index must be finite, and is floored and clamped. */
  gather(index: Operand, axis = 0): Tensor {
    return this.apply({ op: "gather", axis }, index);
  }

  add(other: Operand): Tensor {
    return other === 0 ? this : this.apply({ op: "add" }, other);
  }
  sub(other: Operand): Tensor {
    return other === 0 ? this : this.apply({ op: "subtract" }, other);
  }
  mul(other: Operand): Tensor {
    return other === 1 ? this : this.apply({ op: "multiply" }, other);
  }
  neg(): Tensor {
    return this.apply({ op: "negate" });
  }
  /** For an exponent from 0 to 64; `power` in src/layers takes any. */
  pow(exponent: number): Tensor {
    return exponent === 1 ? this : this.apply({ op: "power", exponent });
  }
  /** Each of the axes stays, with length 1. */
  sum(...axes: number[]): Tensor {
    return axes.length === 0 ? this : this.apply({ op: "sum", axes });
  }
  /** Each of the axes stays, with length 1. */
  mean(...axes: number[]): Tensor {
    return axes.length === 0 ? this : this.apply({ op: "mean", axes });
  }
  cumsum(axis: number): Tensor {
    return this.apply({ op: "cumsum", axis });
  }
  /** The matrix product of the last two axes. Both have rank 2 or more. */
  contract(other: Tensor): Tensor {
    return this.apply({ op: "contract" }, other);
  }
  /** Adds each of this tensor's rows into row `index` of `length` rows of zeros. */
  scatterAdd(index: Tensor, length: number): Tensor {
    return this.apply({ op: "scatter-add", length }, index);
  }

  /** 1 where this is above 0, else 0. */
  step(): Tensor {
    return this.apply({ op: "step" });
  }
  max(other: Operand): Tensor {
    return this.apply({ op: "max" }, other);
  }
  min(other: Operand): Tensor {
    return this.apply({ op: "min" }, other);
  }
  abs(): Tensor {
    return this.apply({ op: "abs" });
  }
  /** This where it is above 0, else 1. A `partial` condition, unless it is proved positive. */
  positive(): Tensor {
    return this.apply({ op: "positive" });
  }
  /** `then` where this is above 0. This must be finite. */
  select(then: Operand, otherwise: Operand): Tensor {
    return this.apply({ op: "select" }, then, otherwise);
  }
  /** The axis stays, with length 1. */
  reduceMax(axis: number): Tensor {
    return this.apply({ op: "reduce-max", axis });
  }
  /** The first index of the greatest value. The axis stays, with length 1. */
  argmax(axis: number): Tensor {
    return this.apply({ op: "argmax", axis });
  }
  /** 0 for the greatest value along the axis, with ties to the lower index. */
  ranks(axis: number): Tensor {
    return this.apply({ op: "ranks", axis });
  }
  /** Provable only if this is finite or bounded, like `sin` and `cos`. */
  floor(): Tensor {
    return this.apply({ op: "floor" });
  }

  /** Provable only if this is positive, like `rsqrt` and `log`. */
  reciprocal(): Tensor {
    return this.apply({ op: "reciprocal" });
  }
  rsqrt(): Tensor {
    return this.apply({ op: "rsqrt" });
  }
  log(): Tensor {
    return this.apply({ op: "log" });
  }
  exp(): Tensor {
    return this.apply({ op: "exp" });
  }
  sin(): Tensor {
    return this.apply({ op: "sin" });
  }
  cos(): Tensor {
    return this.apply({ op: "cos" });
  }
  chain({ reals, links, result }: Chain): Tensor {
    return this.apply({ op: "chain", reals, links, result });
  }

  /** A standard gate of rules/gates.json, named without `std:`, with this as its first premise. */
  gate(name: string, ...others: Operand[]): Tensor {
    return this.apply({ op: "call", definition: `std:${name}` }, ...others);
  }

  private apply(operation: Operation, ...others: Operand[]): Tensor {
    return this.builder.emit(operation, [this, ...others]);
  }
}
