/** Small models with rows that they get mostly right, made without any training. */
import { seeded } from "../import/onnx/mutation.js";
import { floats } from "../import/onnx/write.js";
import { csv } from "../support/rows.js";

export const random = seeded(5);
export const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
export const normals = (length, scale = 1) => Array.from({ length }, () => scale * normal());
export const drawn = (shape, scale = 1) =>
  floats(
    normals(
      shape.reduce((a, b) => a * b),
      scale,
    ),
    shape,
  );

/** `weight` is [units, inputs]. */
export const linear = (x, weight, bias?) =>
  Array.from({ length: weight.shape[0] }, (_, unit) =>
    x.reduce((sum, value, input) => sum + value * weight.data[unit * x.length + input], bias?.data[unit] ?? 0),
  );

export const relu = (x) => x.map((value) => Math.max(0, value));
export const argmax = (x) => x.indexOf(Math.max(...x));

export const transposed = ({ shape: [rows, columns], data }) =>
  floats(
    data.map((_, at) => data[(at % rows) * columns + Math.floor(at / rows)]),
    [columns, rows],
  );

/** Sorted by label, as data often is. */
export function rowsOf(count, width, labelOf) {
  const rows = Array.from({ length: count }, () => normals(width).map((value) => Number(value.toFixed(3)))).map((x) => [
    ...x,
    labelOf(x),
  ]);
  const header = [...Array.from({ length: width }, (_, index) => `x${index}`), "y"];
  return csv(header, ...rows.sort((a, b) => a[width] - b[width]));
}
