/**
 * Shapes that depend on the data. NonZero and Compress give every candidate, with a mask of those that are really there.
 * That is exact while each later node treats the entries of that axis one by one, until a scatter drops the false ones.
 */
import { isNonZero } from "../../layers/arithmetic.js";
import type { Node } from "../../program/node.js";
import { axisOf, type Shape, sizeOf } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import type { Call } from "./call.js";
import type { Selection, Site, Term } from "./term.js";
import { isCast, isElementwise, isReduction, oneOf, onlyMoves } from "./traits.js";
import { isInteger } from "./types.js";

const MOST_SELECTIONS = 2 ** 16;

/** In a Shape, a selection's true count is written as its number of candidates plus a fraction that tells which it is. */
export class Counts {
  private readonly masks: Tensor[] = [];
  private readonly byCondition = new Map<Node, Tensor>();

  /** One mask for each condition, with at least 2 candidates, so that the axis can be told from one of length 1. */
  maskOf(condition: Tensor): Tensor {
    if (!this.byCondition.has(condition.node)) {
      const flat = isNonZero(condition).reshape([-1]);
      this.byCondition.set(condition.node, flat.size > 1 ? flat : flat.mul(flat.builder.constant([1, 0])));
    }
    return this.byCondition.get(condition.node)!;
  }

  countOf(valid: Tensor): number {
    if (!this.masks.includes(valid)) this.masks.push(valid);
    return valid.size + (this.masks.indexOf(valid) + 1) / MOST_SELECTIONS;
  }

  /** The selection that a list of lengths names, if any. */
  within(lengths: ArrayLike<number>): Selection[] {
    return Array.from(lengths).flatMap((length, axis) => {
      const valid = this.masks[(length % 1) * MOST_SELECTIONS - 1];
      return valid ? [{ axis, valid }] : [];
    });
  }
}

export function isCounted({ type, constant }: Term): boolean {
  return constant?.origin.followsInput === true && isInteger(type) && constant.known?.some((n) => n % 1 !== 0) === true;
}

/** Whether a node can be folded without mistaking a count for a number. Exporters compare lengths with −1. */
export function keepsCounts({ node, inputs }: Site): boolean {
  const isSafe = (index: number): boolean => {
    if (node.op === "Equal") return inputs[1 - index]?.constant?.known?.every((length) => length < 0) === true;
    return (onlyMoves(node) && (index === 0 || node.op === "Concat")) || node.op === "Where";
  };
  const isSmall = inputs.every((input) => !input || input.constant?.known !== undefined);
  return inputs.every((input, index) => !input || !isCounted(input) || (isSmall && isSafe(index)));
}

export const isScatter = oneOf("Scatter ScatterElements ScatterND");
const isReshaping = oneOf("Reshape Flatten Squeeze Unsqueeze");
const isAlongLastAxis = oneOf("LayerNormalization RMSNormalization Softmax LogSoftmax");

/** Where the axis of input `index` goes in a result of the given shape. Undefined if the node mixes its entries. */
function movedAxis(node: Call, index: number, axis: number, to: Shape): number | undefined {
  const from = node.shape(index);
  const own = (): number => axisOf(node.shape(0), node.int("axis", 0));
  const fromRight = axis + to.length - from.length;
  if (isElementwise(node) || node.op === "Expand") return fromRight;
  if (isReshaping(node)) {
    const before = sizeOf(from.slice(0, axis));
    return to.findIndex((length, at) => length === from[axis] && sizeOf(to.slice(0, at)) === before);
  }
  if (isAlongLastAxis(node))
    return axis < axisOf(from, node.int("axis", node.version < 13 ? 1 : -1)) ? axis : undefined;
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

/** The selection of a node's result, from those of its inputs. */
export function selectionAfter(node: Call, result: Term): Selection | undefined {
  const { inputs } = node.site;
  const moved = inputs.flatMap((input, index) => {
    if (!input?.selection || (isCast(node) && index === 1)) return [];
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
  for (const input of node.site.inputs) if (input?.selection) node.session.inputs.demandFeedsOf(input);
  return node.unsupported("it mixes the entries of an axis whose length depends on the data");
}
