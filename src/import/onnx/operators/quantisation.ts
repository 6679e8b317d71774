/** Quantised weights, scales and zero points all count as parameters. */
import { convolve } from "../../../layers/convolution.js";
import { matmul } from "../../../layers/linear.js";
import { perChannel } from "../../../layers/normalisation.js";
import {
  dequantise,
  fittedQuantiser,
  perBlock,
  type Quantiser,
  quantise,
  quantiseToFloat,
  type SmallFloat,
} from "../../../layers/quantisation.js";
import { integerBounds } from "../../../program/element-type.js";
import { axisOf } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable } from "../table.js";
import type { Term } from "../term.js";
import { type DataType, elementTypeOf, isInteger } from "../types.js";
import { convolutionOf } from "./convolution.js";

/** Shapes a scale or a zero point to broadcast against the data. */
export type Spread = (values: Tensor) => Tensor;

/** A list holds a value for each entry of one axis, counted from the end. */
export const along =
  (axis: number): Spread =>
  (values) =>
    values.rank === 1 ? values.reshape([-1, ...Array<number>(-axis - 1).fill(1)]) : values;

function spreadInput(node: Call, input: number, spread: Spread): Tensor {
  const values = node.weight(input);
  return values.size === 1 ? values.reshape([]) : spread(values);
}

function zeroAt(node: Call, input: number, spread: Spread = along(-1)): Quantiser["zero"] {
  return node.has(input) ? spreadInput(node, input, spread) : 0;
}

export function quantiserAt(node: Call, scale: number, spread: Spread = along(-1), zero = scale + 1): Quantiser {
  return { scale: spreadInput(node, scale, spread), zero: zeroAt(node, zero, spread) };
}

/** The real values of an input whose scale and zero point follow it. */
export function dequantisedAt(node: Call, input: number, spread?: Spread): Tensor {
  return dequantise(node.weight(input), quantiserAt(node, input + 1, spread));
}

const SMALL_FLOATS: Partial<Record<DataType, SmallFloat>> = {
  float8e4m3fn: { fractionBits: 3, leastExponent: -6, greatest: 448 },
  float8e4m3fnuz: { fractionBits: 3, leastExponent: -7, greatest: 240 },
  float8e5m2: { fractionBits: 2, leastExponent: -14, greatest: 57344 },
  float8e5m2fnuz: { fractionBits: 2, leastExponent: -15, greatest: 57344 },
  float4e2m1: { fractionBits: 1, leastExponent: 0, greatest: 6 },
};

function coded(node: Call, x: Tensor, quantiser: Quantiser, type: DataType): Term {
  const small = SMALL_FLOATS[type];
  if (small && node.flag("saturate", true)) return node.typed(quantiseToFloat(x, quantiser, small), type);
  if (!isInteger(type)) node.unsupported(`it rounds to ${type}${small ? " without saturating" : ""}`);
  const [low, high] = integerBounds(elementTypeOf(type));
  return node.typed(quantise(x, quantiser, [Number(low), Number(high)]), type);
}

/** Quantises a result by the scale at the given input, and the zero point that follows it. */
export function requantised(node: Call, x: Tensor, scale: number): Term {
  return coded(node, x, quantiserAt(node, scale), node.type(node.has(scale + 1) ? scale + 1 : 0));
}

/** One quantiser for the tensor, one for each entry of `axis`, or one for each block along it. */
function linearQuantiser(node: Call): Quantiser {
  const [shape, named, block] = [node.shape(0), node.int("axis", 1), node.int("block_size", 0)];
  return quantiserAt(node, 1, (values) => {
    const axis = axisOf(shape, named);
    if (block === 0) return along(axis - shape.length)(values);
    return perBlock(values, axis, block, shape[axis]!);
  });
}

function outputType(node: Call, usual: DataType): DataType {
  return node.int("output_dtype", 0) === 0 ? usual : node.dataType("output_dtype");
}

export function quantizeLinear(node: Call): Term {
  node.ignore("saturate", "precision");
  return coded(node, node.tensor(0), linearQuantiser(node), outputType(node, node.has(2) ? node.type(2) : "uint8"));
}

export function dequantizeLinear(node: Call): Term {
  return node.typed(dequantise(node.weight(0), linearQuantiser(node)), outputType(node, node.type(1)));
}

export function dynamicallyQuantised(x: Tensor): { codes: Tensor; scale: Tensor; zero: Tensor } {
  const quantiser = fittedQuantiser(x, 255);
  return { ...quantiser, codes: quantise(x, quantiser, [0, 255]) };
}

const centred = (node: Call, input: number, spread: Spread): Tensor =>
  node.weight(input).sub(zeroAt(node, input + 2, spread));

function convInteger(node: Call): Term {
  const rank = node.shape(1).length;
  const [x, weight] = [centred(node, 0, along(1 - rank)), centred(node, 1, along(-rank))];
  return node.typed(convolve(x, weight, convolutionOf(node, weight)), "int32");
}

/** The bias is in units of the product of the two scales. */
function qLinearConv(node: Call): Term {
  const [ofInput, ofWeight] = [quantiserAt(node, 1), quantiserAt(node, 4, along(-node.shape(3).length))];
  const weight = node.weight(3).sub(ofWeight.zero);
  const options = convolutionOf(node, weight, node.optional(8, "weight"));
  const sums = convolve(node.weight(0).sub(ofInput.zero), weight, options);
  return requantised(node, sums.mul(perChannel(ofWeight.scale.mul(ofInput.scale).reshape([-1]), sums)), 6);
}

export const quantisation: OperatorTable = {
  QuantizeLinear: quantizeLinear,
  DequantizeLinear: dequantizeLinear,
  DynamicQuantizeLinear(node) {
    const { codes, scale, zero } = dynamicallyQuantised(node.tensor(0));
    return [node.typed(codes, "uint8"), scale, node.typed(zero, "uint8")];
  },
  MatMulInteger: (node) => node.typed(matmul(centred(node, 0, along(-2)), centred(node, 1, along(-1))), "int32"),
  ConvInteger: convInteger,
  QLinearMatMul: (node) => requantised(node, matmul(dequantisedAt(node, 0, along(-2)), dequantisedAt(node, 3)), 6),
  QLinearConv: qLinearConv,
};
