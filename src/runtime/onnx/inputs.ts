/** A graph's inputs, and the shape that each has for one row. */
import { phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { Graph } from "../../import/onnx/proto/model.js";
import { type DataType, dataTypeOf } from "../../import/onnx/types.js";
import { option } from "../../options/table.js";
import { type Shape, showShape, sizeOf } from "../../program/shape.js";
import type { Slot } from "../types.js";

export interface GraphInput {
  name: string;
  type: DataType;
  /** Each is a length, or the name of one that the graph leaves open. A batch is among them. */
  dimensions: readonly (number | string)[];
  /** How many rows the first axis takes: a fixed number, any number, or none if it is no batch. */
  batch: number | "any" | undefined;
}

const SUPPORTED = /^(float(16|32|64)|u?int(8|16|32|64)|bool|string)$/;

export function inputsOf(graph: Graph, dims: Readonly<Record<string, number>>): GraphInput[] {
  const stored = new Set(graph.initializers.map(({ name }) => name));
  return graph.inputs
    .filter(({ name }) => !stored.has(name))
    .map(({ name, code = 0, dimensions: given }) => {
      const type = dataTypeOf(code);
      if (!type || !SUPPORTED.test(type) || !given) {
        refuse(
          "unsupported",
          `Input ${quoted(name)} is not a tensor of a known rank and of a type that rows can be given as.`,
          name,
        );
      }
      // The importer calls an unnamed dimension so too.
      const named = given.map((length, axis) =>
        typeof length === "number" ? (length > 0 ? length : `${name}.${axis}`) : length || `${name}.${axis}`,
      );
      const [first] = named;
      const batch = typeof first === "string" ? "any" : first === 1 ? 1 : undefined;
      const dimensions = named.map((length, axis) =>
        typeof length === "string" && axis > 0 ? (dims[length] ?? length) : length,
      );
      return { name, type, dimensions, batch };
    });
}

export const rowDimensions = ({ dimensions, batch }: GraphInput): GraphInput["dimensions"] =>
  dimensions.slice(batch === undefined ? 0 : 1);

const isLength = (dimension: number | string): dimension is number => typeof dimension === "number";

function integersOf(type: DataType): Slot["integers"] {
  if (type === "bool") return [0, 1];
  const [, unsigned, bits] = /^(u?)int(\d+)$/.exec(type) ?? [];
  if (bits === undefined) return undefined;
  const count = 2 ** Math.min(Number(bits), unsigned ? 53 : 54);
  return unsigned ? [0, count - 1] : [-count / 2, count / 2 - 1];
}

export function slotOf(input: GraphInput): Slot {
  const row = rowDimensions(input);
  const size = row.every(isLength) ? sizeOf(row) : undefined;
  return {
    name: input.name,
    kind: input.type === "string" ? "strings" : "numbers",
    size,
    integers: integersOf(input.type),
  };
}

/** The input's shape for one row whose values have this shape, without the batch. */
export function fitted(input: GraphInput, given: Shape): Shape {
  const row = rowDimensions(input);
  const open = row.filter((dimension) => !isLength(dimension));
  const rest = sizeOf(given) / sizeOf(row.filter(isLength));
  if (open.length === 0 ? rest === 1 : open.length === 1 && Number.isInteger(rest))
    return row.map((length) => (isLength(length) ? length : rest));
  const padded = [...new Array<number>(Math.max(0, row.length - given.length)).fill(1), ...given];
  if (padded.length === row.length && row.every((length, axis) => !isLength(length) || length === padded[axis]))
    return padded;
  const wayOut = open.length > 1 ? phrase` Give its lengths with ${option("dims")}.` : "";
  return refuse(
    "usage",
    phrase`A row's values have the shape ${showShape(given)}, which doesn't fit input ${quoted(input.name)}, of shape [${row.join(", ")}].${wayOut}`,
    input.name,
  );
}

/** The lengths that a row of these shapes gives the named dimensions. */
export function dimsOf(inputs: readonly GraphInput[], shapes: readonly Shape[]): Record<string, number> {
  const named = inputs.flatMap((input, index) =>
    rowDimensions(input).flatMap((name, axis) => (isLength(name) ? [] : [[name, shapes[index]![axis]!] as const])),
  );
  return Object.fromEntries(named);
}
