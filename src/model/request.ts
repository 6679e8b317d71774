/** What the user asks of an importer. */
import type { RecordedOptions } from "../../checker/format/index.js";
import type { ImportOptions } from "../options/calls.js";
import { showEnd } from "../program/facts/range.js";
import type { Shape } from "../program/shape.js";

/** A tensor as `tamecert run` reads and prints it. `null` is a missing value. */
export interface PlainTensor {
  shape: Shape;
  data: readonly (number | string | boolean | null)[];
}

export type Feeds = ReadonlyMap<string, PlainTensor>;

export interface Request {
  options: RecordedOptions;
  /** An adapter's base model. */
  base?: string;
  /** Present only for `run`: the inputs' shapes pin dimensions, and an input that decides a shape is a constant. */
  feeds?: Feeds;
  /** Present only for `inspect`: a length to try for dimensions that nothing pins. */
  trialLength?: number;
}

export function requestOf({ dims = {}, frozen = [], trainable = [], ranges = {}, base }: ImportOptions): Request {
  const declared = Object.entries(ranges).map(([name, [low, high]]) => ({
    name,
    low: showEnd(low),
    high: showEnd(high),
  }));
  return { options: { dims, frozen: [...frozen], trainable: [...trainable], ranges: declared }, base };
}
