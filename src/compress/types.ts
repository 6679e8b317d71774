/** What the search needs of a model, whatever its format. */
import type { Shape } from "../program/shape.js";
import type { Input, Scores, Session } from "../runtime/types.js";
import type { Span } from "../weights/encodings.js";

export type Values = Float32Array | Float64Array;

/** Numbers that can be changed where they stand. */
export interface Stored extends Span {
  name: string;
  shape: Shape;
  /** The bytes from one number to the next, if other bytes stand between them. */
  stride?: number;
}

/** One that differs from the reference. */
export interface Tensor extends Stored {
  values: Values;
  /** The reference's tensor of the same name, type and size. */
  counterpart?: Values;
}

/** New values for some of the tensors. */
export type Weights = ReadonlyMap<Tensor, Values>;

/** A matrix product or a convolution: each unit is a weighted sum of `width` inputs, and perhaps a bias. */
export interface Layer {
  weight: Tensor;
  bias?: Tensor;
  /** A bias that must stay as it is. */
  offset?: Values;
  units: number;
  width: number;
  /** The units fall into this many groups, each with inputs of its own. */
  groups: number;
  /** Whether the weight is stored as [width, units]. */
  isTransposed: boolean;
  /** Whether a ReLU follows. */
  isRectified: boolean;
}

/** Rows that were run together, and of which the testbed holds what a trial needs. */
export interface Chunk {
  id: number;
  /** Their places among the rows that were given. */
  rows: readonly number[];
  bytes: number;
}

/** A layer's inputs, `groups`·`width` numbers for each sample. */
export interface Observed {
  samples: Float32Array;
  /** At how many places the layer was applied, in all. */
  places: number;
}

export interface Testbed {
  /** Those that bear on the judged output. */
  tensors: readonly Tensor[];
  /** In the order in which they run. */
  layers: readonly Layer[];
  /** Runs the model as it is, once. What the tensors don't bear on is never run again for these rows. */
  hold(inputs: readonly Input[], rows: number): Promise<{ scores: Scores; chunks: Chunk[] }>;
  /** How many stored numbers a trial uses, frozen ones included. Known once rows are held. */
  parameters(): number;
  score(weights: Weights, chunks: readonly Chunk[]): Promise<Values>;
  /** Up to `perRow` samples of each row, at the same places each time; or, for 0, at each row's last place. */
  observe(weights: Weights, layer: Layer, chunks: readonly Chunk[], perRow: number): Promise<Observed>;
  /** Runs the whole of the changed model, with nothing held. */
  whole(weights: Weights): Promise<Session>;
  notes(): string[];
  close(): Promise<void>;
}
