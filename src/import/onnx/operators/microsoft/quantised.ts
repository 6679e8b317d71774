/** The operators of onnxruntime's quantiser. Each dequantises its inputs, computes over the reals, and quantises again. */
import { matmul } from "../../../../layers/linear.js";
import { globalAveragePool } from "../../../../layers/pooling.js";
import { dequantise } from "../../../../layers/quantisation.js";
import { moveAxis, onAxis, onTrailingAxes, transposed } from "../../../../layers/shaping.js";
import { indices } from "../../../../program/shape.js";
import type { Tensor } from "../../../../program/tensor.js";
import type { Call } from "../../call.js";
import type { OperatorTable } from "../../table.js";
import type { Term } from "../../term.js";
import { averaged } from "../pooling.js";
import {
  along,
  dequantisedAt,
  dequantizeLinear,
  dynamicallyQuantised,
  quantiserAt,
  quantizeLinear,
  requantised,
  type Spread,
} from "../quantisation.js";
import { type Kind, LSTM, lengthsOf, recurrence } from "../recurrent.js";
import { biasAt, embedded, oriented } from "./fused.js";

const unary =
  (f: (x: Tensor, node: Call) => Tensor) =>
  (node: Call): Term =>
    requantised(node, f(dequantisedAt(node, 0), node), 3);

function pooled(node: Call, x: Tensor, pool: (x: Tensor) => Tensor): Tensor {
  return node.flag("channels_last") ? moveAxis(pool(moveAxis(x, -1, 1)), 1, -1) : pool(x);
}

/** `opset` is that of the Softmax which it replaced. */
function softmax(x: Tensor, node: Call): Tensor {
  return (node.int("opset") < 13 ? onTrailingAxes : onAxis)(x, node.int("axis", -1), (u) => u.gate("softmax"));
}

function qLinearConcat(node: Call): Term {
  const parts = indices(Math.floor((node.inputCount - 2) / 3)).map((part) => dequantisedAt(node, 2 + 3 * part));
  return requantised(node, node.builder.concatenate(parts, node.int("axis")), 0);
}

/** The bias is in units of the product of the two scales. With no scale for it, the result stays real. */
function qGemm(node: Call): Term {
  const [ofA, ofB] = [quantiserAt(node, 1), quantiserAt(node, 4)];
  const [a, b] = [oriented(node, "A", node.weight(0)), oriented(node, "B", node.weight(3))];
  const sums = matmul(a.sub(ofA.zero), b.sub(ofB.zero)).add(biasAt(node, 6));
  const y = sums.mul(ofA.scale.mul(ofB.scale).mul(node.coefficient("alpha", 1)));
  return node.has(7) ? requantised(node, y, 7) : node.typed(y, "float32");
}

function matMulIntegerToFloat(node: Call): Term {
  const a = dequantise(node.weight(0), quantiserAt(node, 2, along(-1), 4));
  const b = dequantise(node.weight(1), quantiserAt(node, 3, along(-1), 5));
  return node.typed(matmul(a, b).add(biasAt(node, 6)), node.type(2));
}

/** The five weights are followed by their five scales, and then by their zero points. */
function qEmbedLayerNormalization(node: Call): Term[] {
  const weightAt = (input: number): Tensor =>
    dequantise(node.weight(input), quantiserAt(node, input + 6, along(-1), input + 11));
  return embedded(node, weightAt, node.type(8));
}

/** x as it is after dynamic quantisation. */
function coarsened(x: Tensor): Tensor {
  const quantised = dynamicallyQuantised(x);
  return dequantise(quantised.codes, quantised);
}

const QUANTISED_LSTM: Kind = {
  ...LSTM,
  cell(node, direction) {
    const cell = LSTM.cell(node, direction);
    return (x, [output, memory]) => cell(x, [coarsened(output!), memory!]);
  },
};

function dynamicQuantizeLstm(node: Call): Tensor[] {
  const x = node.tensor(0);
  if (x.dim(1) > 1 || lengthsOf(node, x.dim(0))) {
    node.unsupported("it is read only for one whole sequence, since the runtime chooses which rows share a scale");
  }
  const byDirection: Spread = (values) => values.reshape([values.dim(0), 1, -1]);
  const weightAt = (input: number, scale: number): Tensor =>
    transposed(dequantise(node.weight(input), quantiserAt(node, scale, byDirection)));
  return recurrence(node, QUANTISED_LSTM, { x: coarsened(x), input: weightAt(1, 8), recurrent: weightAt(2, 10) });
}

export const quantised: OperatorTable = {
  QuantizeLinear: quantizeLinear,
  DequantizeLinear: dequantizeLinear,
  QLinearAdd: (node) => requantised(node, dequantisedAt(node, 0).add(dequantisedAt(node, 3)), 6),
  QLinearMul: (node) => requantised(node, dequantisedAt(node, 0).mul(dequantisedAt(node, 3)), 6),
  QLinearWhere: (node) => requantised(node, node.mask(0).select(dequantisedAt(node, 1), dequantisedAt(node, 4)), 7),
  QLinearSigmoid: unary((x) => x.gate("sigmoid")),
  QLinearLeakyRelu: unary((x, node) => x.gate("leaky-relu", node.coefficient("alpha", Math.fround(0.01)))),
  QLinearSoftmax: unary(softmax),
  QLinearAveragePool: unary((x, node) => pooled(node, x, (u) => averaged(node, u))),
  QLinearGlobalAveragePool: unary((x, node) => pooled(node, x, globalAveragePool)),
  QLinearConcat: qLinearConcat,
  QGemm: qGemm,
  QEmbedLayerNormalization: qEmbedLayerNormalization,
  MatMulIntegerToFloat: matMulIntegerToFloat,
  DynamicQuantizeMatMul: (node) => matmul(coarsened(node.tensor(0)), dequantisedAt(node, 1)).add(biasAt(node, 4)),
  DynamicQuantizeLSTM: dynamicQuantizeLstm,
};
