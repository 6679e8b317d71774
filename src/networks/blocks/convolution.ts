/** Blocks on tensors of shape [1, channels, sizes…]. */
import { convolve } from "../../layers/convolution.js";
import { batchNorm } from "../../layers/normalisation.js";
import { maxPool } from "../../layers/pooling.js";
import { transposed } from "../../layers/shaping.js";
import type { Tensor } from "../../program/tensor.js";
import type { Block } from "./core.js";

/** As PyTorch's, with the same settings on each spatial axis. */
export interface Convolution {
  kernel: number;
  stride?: number;
  padding?: number;
  dilation?: number;
  groups?: number;
  bias?: boolean;
}

const eachAxis = <T>(x: Tensor, value: T): T[] => x.shape.slice(2).map(() => value);

export const convolution =
  (
    path: string,
    outputs: number,
    { kernel, stride = 1, padding = 0, dilation = 1, groups = 1, bias = true }: Convolution,
  ): Block =>
  (module, x) =>
    x.builder.labelled(module.nameOf(path), () => {
      const weight = module.at(path).tensor("weight", [outputs, x.dim(1) / groups, ...eachAxis(x, kernel)]);
      return convolve(x, weight, {
        bias: bias ? module.at(path).tensor("bias", [outputs]) : undefined,
        strides: eachAxis(x, stride),
        dilations: eachAxis(x, dilation),
        pads: eachAxis(x, [padding, padding]),
        groups,
      });
    });

/** Its running statistics were learned from the data too, so they are parameters. */
export const batchNormalisation =
  (path: string): Block =>
  (module, x) =>
    x.builder.labelled(module.nameOf(path), () => {
      const own = (name: string): Tensor => module.at(path).tensor(name, [x.dim(1)]);
      const statistics = {
        scale: own("weight"),
        bias: own("bias"),
        mean: own("running_mean"),
        variance: own("running_var"),
      };
      return batchNorm(x, statistics, 1e-5);
    });

export const maxPooling =
  (kernel: number, stride: number, padding: number): Block =>
  (_, x) =>
    maxPool(x, { kernel: eachAxis(x, kernel), strides: eachAxis(x, stride), pads: eachAxis(x, [padding, padding]) });

/** [1, channels, sizes…] to [1, positions, channels]. On three axes it is its own inverse. */
export const swapChannels: Block = (_, x) => transposed(x.reshape([1, x.dim(1), -1]));
