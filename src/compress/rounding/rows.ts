/** A layer's tensors as one row for each unit: its weights, and then its bias if that may change. */
import { indices } from "../../program/shape.js";
import { allocated } from "../tensors.js";
import type { Layer, Tensor, Values } from "../types.js";
import type { Samples } from "./algebra.js";

export const rowLength = ({ width, bias }: Layer): number => width + (bias ? 1 : 0);

export const groupOf = ({ units, groups }: Layer, unit: number): number => Math.floor((unit * groups) / units);

const placeOf = ({ isTransposed, units, width }: Layer, unit: number, input: number): number =>
  isTransposed ? input * units + unit : unit * width + input;

export const rowsOf = (layer: Layer): Float64Array[] =>
  indices(layer.units).map((unit) =>
    new Float64Array(rowLength(layer)).map((_, input) =>
      input < layer.width ? layer.weight.values[placeOf(layer, unit, input)]! : layer.bias!.values[unit]!,
    ),
  );

/** `rows` are multiples of `step`. */
export function weightsOf(layer: Layer, rows: readonly Float64Array[], step = 1): [Tensor, Values][] {
  const { weight, bias, width } = layer;
  const values = allocated(weight.encoding, weight.count);
  for (const [unit, row] of rows.entries())
    for (let input = 0; input < width; input++) values[placeOf(layer, unit, input)] = row[input]! * step;
  const biases: [Tensor, Values][] = bias
    ? [[bias, allocated(bias.encoding, bias.count).map((_, unit) => rows[unit]![width]! * step)]]
    : [];
  return [[weight, values], ...biases];
}

/** For each group, what its rows are multiplied with. A missing value is taken as 0. */
export function samplesOf(layer: Layer, observed: Float32Array): Samples[] {
  const { width, groups } = layer;
  const [count, length] = [observed.length / (width * groups), rowLength(layer)];
  return indices(groups).map((group) => {
    const values = new Float32Array(count * length).fill(1);
    for (let sample = 0; sample < count; sample++) {
      for (let input = 0, from = (sample * groups + group) * width; input < width; input++, from++)
        values[sample * length + input] = Number.isFinite(observed[from]) ? observed[from]! : 0;
    }
    return { values, count, width: length };
  });
}
