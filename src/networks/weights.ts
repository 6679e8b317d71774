import type { Shape } from "../program/shape.js";
import type { Tensor } from "../program/tensor.js";

/** What LoRA adds to a weight: scale · up · down. */
export interface LowRank {
  /** [rank, inputs] */
  down: Tensor;
  /** [outputs, rank] */
  up: Tensor;
  scale: Tensor;
  bias?: Tensor;
  /** DoRA's length for each row of the updated weight. */
  magnitude?: Tensor;
}

export type MatrixLayout = "outputs-first" | "inputs-first";

/** Where a network gets its tensors, by their names in transformers. */
export interface Weights {
  /** `layout` is given for a linear layer's weight, which alone may be stored quantised. */
  tensor(name: string, shape: Shape, layout?: MatrixLayout): Tensor;
  /** Tensors of one shape, stacked along a new first axis. */
  stack(names: readonly string[], shape: Shape): Tensor;
  /** Whether there are files, and they don't hold this tensor. */
  lacks(name: string): boolean;
  /** Whether a file holds this tensor with a value other than 0. */
  holdsNonZero(name: string): boolean;
  lowRank?(module: string, kind: "linear" | "embedding", inputs: number, outputs: number): LowRank | undefined;
  /** Stored numbers that divide the rotary frequencies, one a pair, at this length. */
  rotaryDivisors?(positions: number, pairs: number): Tensor | undefined;
  /** The number of labels of a classifier that the config doesn't describe. */
  labels?(module: string): number | undefined;
  /** Refuses unless every stored tensor is accounted for. */
  close(): void;
}
