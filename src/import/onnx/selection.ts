/**
 * Shapes that depend on the data. NonZero and Compress give every candidate, with a mask of those that are really there.
 * That is exact while each later node treats the entries of that axis one by one, until a scatter drops the false ones.
 */
import { axisOf, type Shape, sizeOf } from "../../program/shape.js";
import type { Call } from "./call.js";
import type { Selection, Term } from "./term.js";
import { isCast, isElementwise, isReduction, oneOf } from "./traits.js";

export const isScatter = oneOf("Scatter ScatterElements ScatterND");
const isReshaping = oneOf("Reshape Flatten Squeeze Unsqueeze");
const isAlongLastAxis = oneOf("LayerNormalization RMSNormalization Softmax LogSoftmax");

/** Where the axis of input `index` goes in a result of the given shape. Undefined if the node mixes its entries. */
function movedAxis(node: Call, index: number, axis: number, to: Shape): number | undefined {
  const from = node.shape(index);
  const own = (): number => axisOf(node.shape(0), node.int("axis", 0));
  const fromRight = axis + to.length - from.length;
  if (isElementwise(node) || node.op === "Expand") return fromRight;
  if (isAlongLastAxis(node))
    return axis < axisOf(from, node.int("axis", node.isBefore(13) ? 1 : -1)) ? axis : undefined;
  if (isReduction(node)) return to.length === from.length || (axis === 0 && keepsFirstAxis(node)) ? axis : undefined;
  switch (node.domain === "" && node.op) {
    case "Transpose":
      return node.hasAttribute("perm") ? node.ints("perm").indexOf(axis) : to.length - 1 - axis;
    case "Slice":
      return node.has(4) && node.numbers(4).some((step) => step < 0) ? undefined : axis;
    case "Split":
    case "Concat":
      return own() === axis ? undefined : axis;
    case "Gather":
      if (index === 1) return own() + axis;
      return own() === axis ? undefined : axis < own() ? axis : fromRight;
    case "GatherND":
      return index === 1 && axis < from.length - 1 && node.int("batch_dims", 0) === 0 ? axis : undefined;
    case "Gemm":
      return index === 0 && axis === 0 && !node.flag("transA") ? 0 : undefined;
    case "MatMul":
      return index === 0 && axis < from.length - 1 && node.shape(1).length === 2 ? axis : undefined;
    default:
      return undefined;
  }
}

function keepsFirstAxis(node: Call): boolean {
  const axes = node.has(1) ? node.numbers(1) : node.ints("axes", []);
  return axes.length > 0 && axes.every((axis) => axisOf(node.shape(0), axis) !== 0);
}

/** A reshape may join the selection's axis with those after it. */
function reshaped(node: Call, { axis, valid }: Selection, to: Shape): Selection {
  const before = sizeOf(node.shape(0).slice(0, axis));
  const at = to.findIndex((length, each) => length % valid.size === 0 && sizeOf(to.slice(0, each)) === before);
  return at < 0 ? refuseSelection(node) : { axis: at, valid: node.counts.repeated(valid, to[at]! / valid.size) };
}

/** The selection of a node's result, from those of its inputs. */
export function selectionAfter(node: Call, result: Term): Selection | undefined {
  const { inputs } = node.site;
  const moved = inputs.flatMap((input, index) => {
    if (!input?.selection || (isCast(node) && index === 1)) return [];
    if (isReshaping(node)) return [reshaped(node, input.selection, result.shape)];
    return [{ valid: input.selection.valid, axis: movedAxis(node, index, input.selection.axis, result.shape) ?? -1 }];
  });
  const [first, ...others] = result.selection ? [result.selection, ...moved] : moved;
  if (!first) return undefined;
  const agrees = others.every(({ axis, valid }) => axis === first.axis && valid === first.valid);
  const spansIt = (input: Term | undefined): boolean =>
    input !== undefined && !input.selection && (input.shape.at(first.axis - result.shape.length) ?? 1) > 1;
  if (agrees && result.shape[first.axis] === first.valid.size && !(isElementwise(node) && inputs.some(spansIt)))
    return first;
  return refuseSelection(node);
}

export function refuseSelection(node: Call): never {
  for (const input of node.site.inputs) if (input?.selection) node.demandFeedsOf(input);
  return node.unsupported("it mixes the entries of an axis whose length depends on the data");
}
