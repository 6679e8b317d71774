import * as t from "io-ts";
import { linear } from "../../layers/linear.js";
import type { Tensor } from "../../program/tensor.js";
import { type Config, Size } from "../config.js";
import { type Block, definition } from "./core.js";
import type { Pair } from "./inputs.js";
import type { Module } from "./module.js";

export function pairOf(config: Config, key: string): Pair {
  const value = config.get(key, t.union([Size, t.tuple([Size, Size])]));
  return typeof value === "number" ? [value, value] : value;
}

/** [1, channels, height, width] to [1, patches, channels·height·width]. Pixels past the last whole patch are dropped. */
function patchesOf(pixels: Tensor, [height, width]: Pair): Tensor {
  const grid = pixels.windows(2, height, height).windows(3, width, width);
  return grid.transpose([0, 2, 3, 1, 4, 5]).reshape([1, grid.dim(2) * grid.dim(3), -1]);
}

type Positions = (module: Module, tokens: Tensor) => Tensor;
const stored: Positions = (module, tokens) => module.tensor("position_embeddings", tokens.shape);

/** The `leading` tokens, which are trained, and one token a patch, each plus the vector of its position. */
export const patchEmbeddings = (
  patch: Pair,
  width: number,
  { positions = stored, leading = ["cls_token"] } = {},
): Block =>
  definition("embeddings", "embeddings", (module, pixels) => {
    const projection = module.at("patch_embeddings.projection");
    const kernel = projection.tensor("weight", [width, pixels.dim(1), ...patch]).reshape([width, -1]);
    const patches = linear(patchesOf(pixels, patch), kernel, projection.tensor("bias", [width]));
    const tokens = pixels.builder.concatenate(
      [...leading.map((name) => module.tensor(name, [1, 1, width])), patches],
      1,
    );
    return tokens.add(positions(module, tokens));
  });
