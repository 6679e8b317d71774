/** Element-wise operators that ONNX has removed, and old converters still wrote. Their coefficients count as parameters. */
import { perChannel } from "../../../layers/normalisation.js";
import type { Operand, Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable } from "../table.js";

const coefficient = (node: Call, name: string, usual: number): Operand =>
  node.hasAttribute(name) ? node.attributeWeight(name, []) : usual;

const scaledGate =
  (gate: string) =>
  (node: Call): Tensor =>
    node.tensor(0).mul(node.attributeWeight("beta", [])).gate(gate).mul(node.attributeWeight("alpha", []));

const scale = (node: Call): Tensor => node.tensor(0).mul(coefficient(node, "scale", 1));

export const experimental: OperatorTable = {
  Affine: (node) =>
    node
      .tensor(0)
      .mul(coefficient(node, "alpha", 1))
      .add(coefficient(node, "beta", 0)),
  Scale: scale,
  ImageScaler: (node) =>
    scale(node).add(node.hasAttribute("bias") ? perChannel(node.attributeWeight("bias"), node.tensor(0)) : 0),
  ScaledTanh: scaledGate("tanh"),
  ParametricSoftplus: scaledGate("softplus"),
};
