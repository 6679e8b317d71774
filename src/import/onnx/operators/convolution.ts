import {
  type ConvolutionOptions,
  convolve,
  convolveTransposed,
  type TransposedOptions,
} from "../../../layers/convolution.js";
import { padAxis } from "../../../layers/padding.js";
import { convolveDeformed } from "../../../layers/sampling.js";
import { overlapAdd, slidesOf, spanOf } from "../../../layers/sliding.js";
import { sameShape, showShape, sizeOf } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable, Result } from "../table.js";
import { givenList, slidingOf } from "./window.js";

export function convolutionOf(node: Call, weight: Tensor, bias?: Tensor): ConvolutionOptions {
  const kernel = givenList(node, "kernel_shape");
  if (kernel && !sameShape(kernel, weight.shape.slice(2))) {
    node.invalid(`kernel_shape ${showShape(kernel)} is not that of the weight, ${showShape(weight.shape)}`);
  }
  return { ...slidingOf(node), groups: node.int("group", 1), bias };
}

export function conv(node: Call): Tensor {
  const weight = node.weight(1);
  return convolve(node.tensor(0), weight, convolutionOf(node, weight, node.optional(2, "weight")));
}

function convTranspose(node: Call): Tensor {
  const weight = node.weight(1);
  const options: TransposedOptions = {
    ...convolutionOf(node, weight, node.optional(2, "weight")),
    outputPadding: givenList(node, "output_padding"),
    sizes: givenList(node, "output_shape")?.slice(2 - weight.rank),
  };
  const leavesGaps = (stride: number, axis: number): boolean =>
    stride > spanOf(weight.dim(axis + 2), options.dilations?.[axis] ?? 1) + (options.outputPadding?.[axis] ?? 0);
  if (typeof options.pads === "string" && !options.sizes && options.strides?.some(leavesGaps)) {
    node.unsupported("runtimes disagree on auto_pad where a stride is longer than the kernel");
  }
  return convolveTransposed(node.tensor(0), weight, options);
}

function deformConv(node: Call): Tensor {
  const weight = node.weight(1);
  return convolveDeformed(node.tensor(0), weight, {
    ...convolutionOf(node, weight, node.optional(3, "weight")),
    offsets: node.tensor(2),
    mask: node.optional(4, "tensor"),
    offsetGroups: node.int("offset_group", 1),
  });
}

function col2Im(node: Call): Tensor {
  const [x, sizes, block] = [node.tensor(0), node.numbers(1), node.numbers(2)];
  return overlapAdd(x.reshape([x.dim(0), -1, sizeOf(block), x.dim(2)]), slidesOf(sizes, block, slidingOf(node)));
}

function causalConvWithState(node: Call): Result[] {
  const [x, weight] = [node.tensor(0), node.weight(1)];
  const dilation = node.int("dilation", 1);
  const history = (weight.dim(-1) - 1) * dilation;
  const whole = node.has(3) ? node.builder.concatenate([node.tensor(3), x], -1) : padAxis(x, -1, [history, 0]);
  const y = convolve(whole, weight, { bias: node.optional(2, "weight"), groups: x.dim(1), dilations: [dilation] });
  const isPlain = node.choice("activation", ["none", "silu", "swish"], "none") === "none";
  return [
    isPlain ? y : y.gate("silu"),
    history > 0 ? whole.slice(-1, x.dim(-1), history) : node.empty(x.shape.with(-1, 0)),
  ];
}

export const convolution: OperatorTable = {
  Conv: conv,
  ConvTranspose: convTranspose,
  DeformConv: deformConv,
  Col2Im: col2Im,
  CausalConvWithState: causalConvWithState,
};
