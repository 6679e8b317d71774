import { cosineWindow, fourier, melFilters } from "../../../layers/fourier.js";
import { transposed } from "../../../layers/shaping.js";
import { axisOf } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import { settingOf } from "../roles/role.js";
import type { OperatorTable } from "../table.js";
import type { Term } from "../term.js";
import { isFloat } from "../types.js";

function dft(node: Call, named: number): Tensor {
  const x = node.tensor(0);
  const [axis, inverse, oneSided] = [axisOf(x.shape, named), node.flag("inverse"), node.flag("onesided")];
  if (axis === x.rank - 1) node.invalid("the last axis holds the real and imaginary parts, and can't be transformed");
  const usual = inverse && oneSided ? 2 * (x.dim(axis) - 1) : x.dim(axis);
  return fourier(x, axis, { length: node.has(1) ? node.number(1) : usual, inverse, oneSided });
}

function stft(node: Call): Tensor {
  const [signal, window] = [node.tensor(0), node.optional(2, "tensor")];
  const x = signal.reshape([signal.dim(0), signal.dim(1), -1]);
  const length = node.has(3) ? node.number(3) : (window?.size ?? x.dim(1));
  const frames = transposed(x.windows(1, length, node.number(1)).mul(window ?? 1));
  return fourier(frames, 2, { length, oneSided: node.flag("onesided", true) });
}

function generated(node: Call, table: Tensor): Term {
  const type = node.dataType("output_datatype", "float32");
  return isFloat(type) ? node.typed(table, type) : node.unsupported(`a table of type ${type} is not read`);
}

function window(node: Call, coefficients: readonly number[]): Term {
  const size = node.number(0);
  const period = node.flag("periodic", true) ? size : size - 1;
  if (period < 1) node.unsupported("the window is too short to have a period");
  return generated(node, cosineWindow(node.builder, size, period, coefficients));
}

function melWeightMatrix(node: Call): Term {
  const setting = (input: number): number => node.number(input, settingOf("filter-bank", "a setting of a filter bank"));
  const bank = { filters: setting(0), length: setting(1), rate: setting(2), low: setting(3), high: setting(4) };
  return generated(node, melFilters(node.builder, bank));
}

export const signals: OperatorTable = {
  DFT: { 17: (node) => dft(node, node.int("axis", 1)), 20: (node) => dft(node, node.has(2) ? node.number(2) : -2) },
  STFT: stft,
  HannWindow: (node) => window(node, [0.5, 0.5]),
  HammingWindow: {
    17: (node) => window(node, [25 / 46, 21 / 46]),
    29: (node) => window(node, [node.float("alpha", 0.54), node.float("beta", 0.46)]),
  },
  BlackmanWindow: (node) => window(node, [0.42, 0.5, 0.08]),
  MelWeightMatrix: melWeightMatrix,
};
