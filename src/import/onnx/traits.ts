/**
 * Kinds of standard operator, for the code that looks across nodes. Leaving an operator out of a set is safe: its
 * constants are then counted, and it can't follow a shape that depends on the data.
 */
import type { GraphNode } from "./proto/model.js";

type Test = (node: Pick<GraphNode, "op" | "domain">) => boolean;

export function oneOf(names: string): Test {
  const set = new Set(names.split(/\s+/));
  return ({ op, domain }) => domain === "" && set.has(op);
}

export const isCast = oneOf("Cast CastLike");

/** Each entry of the result is an entry of the first input, or for Concat of any. */
export const onlyMoves = oneOf(`Identity Reshape Flatten Squeeze Unsqueeze Transpose Expand Tile Slice Split Concat
  Gather GatherElements GatherND`);

export const isComparison = oneOf("Equal Greater GreaterOrEqual Less LessOrEqual");

/** Entry by entry, with NumPy's broadcasting. */
export const isElementwise = oneOf(`Add Sub Mul Div Mod Pow Neg Abs Sign Sqrt Reciprocal Exp Log Erf Floor Ceil Round
  Sin Cos Max Min Sum Mean Clip Where And Or Xor Not Equal Greater GreaterOrEqual Less LessOrEqual Cast CastLike Identity
  Dropout Relu LeakyRelu PRelu Elu Selu Celu Sigmoid Tanh Softplus Softsign HardSigmoid HardSwish Gelu Mish Swish`);

export const isProduct = oneOf("Mul MatMul Einsum");
export const isRounding = oneOf("Floor Ceil Round");
export const isSine = oneOf("Sin Cos");
export const isReduction = oneOf(
  "ReduceSum ReduceMean ReduceMax ReduceMin ReduceProd ReduceL1 ReduceL2 ReduceSumSquare",
);

const isShapeOnly = oneOf("Shape Size EyeLike");

/** False for an input of which only the shape or the type is read. */
export function readsValues(node: GraphNode, index: number): boolean {
  return !(isShapeOnly(node) || (isCast(node) && index === 1));
}
