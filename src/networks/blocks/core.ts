/** The pieces that a family's table is written in. A block's paths are relative to the module that it is applied at. */
import { indices } from "../../program/shape.js";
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

export const dense =
  (path: string, outputs: number, options?: LinearOptions): Block =>
  (module, x) =>
    module.at(path).linear(x, outputs, options);

export const layerNorm =
  (path: string, epsilon: number): Block =>
  (module, x) =>
    x.builder.labelled(module.nameOf(path), () => {
      const [weight, bias] = ["weight", "bias"].map((name) => module.at(path).tensor(name, [x.dim(-1)]));
      return x.gate("layer-norm", epsilon).mul(weight!).add(bias!);
    });

/** Gemma's gain is its stored weight plus an `offset` of 1. */
export const rmsNorm =
  (path: string, epsilon: number, offset = 0): Block =>
  (module, x) =>
    x.builder.labelled(module.nameOf(path), () => {
      const weight = module.at(path).tensor("weight", [x.dim(-1)]);
      return x.gate("rms-norm", epsilon).mul(weight.add(offset));
    });

const MOST_LAYERS = 2048;

export const layerCountOf = (config: Config): number => config.get("num_hidden_layers", sizeUpTo(MOST_LAYERS));

/** The config's layers under `path`. `layerAt` runs outside the layer's definition, so that what it builds can be shared. */
export const layers =
  (config: Config, path: string, layerAt: (index: number) => Block): Block =>
  (module, x) =>
    indices(layerCountOf(config)).reduce(
      (value, index) => definition("layer", `${path}.${index}`, layerAt(index))(module, value),
      x,
    );
