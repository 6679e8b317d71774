/** The pieces that a family's table is written in. A block's paths are relative to the module that it is applied at. */
import type * as t from "io-ts";
import { indices, type Shape } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import { type Config, sizeUpTo } from "../config.js";
import type { LinearOptions, Module } from "./module.js";

export type Block = (module: Module, x: Tensor) => Tensor;

export const sequence =
  (...blocks: Block[]): Block =>
  (module, x) =>
    blocks.reduce((value, block) => block(module, value), x);

/** x, plus what the blocks make of it in turn. */
export const residual =
  (...blocks: Block[]): Block =>
  (module, x) =>
    x.add(sequence(...blocks)(module, x));

/** The blocks in turn, within the module at `path`, as one definition called `name`. */
export const definition =
  (name: string, path: string, ...blocks: Block[]): Block =>
  (module, x) =>
    x.builder.compose(name, module.nameOf(path), () => sequence(...blocks)(module.at(path), x));

/** The blocks in turn, within the module at `path`. */
export const within =
  (path: string, ...blocks: Block[]): Block =>
  (module, x) =>
    sequence(...blocks)(module.at(path), x);

export const identity: Block = (_, x) => x;

/**
 * A parameter of the class that changes nothing in eval mode, such as the vector for masked patches. If it is stored it
 * enters times 0, so that the count is transformers' own.
 */
export const idle =
  (name: string, shape: Shape): Block =>
  (module, x) =>
    module.lacks(name) ? x : x.add(module.tensor(name, shape).reshape([-1]).sum(0).mul(0));

export const dense =
  (path: string, outputs: number, options?: LinearOptions): Block =>
  (module, x) =>
    module.at(path).linear(x, outputs, options);

/** The default epsilon is PyTorch's. */
export const layerNorm =
  (path: string, epsilon = 1e-5, hasBias = true): Block =>
  (module, x) =>
    x.builder.labelled(module.nameOf(path), () => {
      const own = (name: string): Tensor => module.at(path).tensor(name, [x.dim(-1)]);
      const [weight, bias] = [own("weight"), hasBias ? own("bias") : 0];
      return x.gate("layer-norm", epsilon).mul(weight).add(bias);
    });

/** Gemma's gain is its stored weight plus an `offset` of 1. */
export const rmsNorm =
  (path: string, epsilon: number, offset = 0): Block =>
  (module, x) =>
    x.builder.labelled(module.nameOf(path), () => {
      const weight = module.at(path).tensor("weight", [x.dim(-1)]);
      return x.gate("rms-norm", epsilon).mul(weight.add(offset));
    });

export const LayerCount: t.Type<number> = sizeUpTo(2048);

export const layerCountOf = (config: Config, key = "num_hidden_layers"): number => config.get(key, LayerCount);

/** The config's layers under `path`. `layerAt` runs outside the layer's definition, so that what it builds can be shared. */
export const layers =
  (config: Config, path: string, layerAt: (index: number) => Block, count = layerCountOf(config)): Block =>
  (module, x) =>
    indices(count).reduce((value, index) => definition("layer", `${path}.${index}`, layerAt(index))(module, value), x);
