/** FP8: 8-bit floats, with a scale for each tile, each row, or the whole weight. */
import * as t from "io-ts";
import { perBlock } from "../../../layers/quantisation.js";
import { type Config, Size } from "../../../networks/config.js";
import type { Packed } from "../../../weights/packed.js";
import type { Layer, Scheme } from "./scheme.js";

type Tile = readonly [rows: number, columns: number];

/** Kernels round a layer's input by this fitted scale. The program doesn't round, but the scale is counted. */
const INPUT_SCALES = ["activation_scale", "input_scale"];

function tiled(layer: Layer, end: string, tile: Tile | undefined): Packed {
  const { count, outputs, inputs } = layer;
  const [rows, columns] = tile ?? [outputs, inputs];
  const tiles = [Math.ceil(outputs / rows), Math.ceil(inputs / columns)];
  const single = (name: string): { type: "real"; bytes: number } => ({
    type: "real",
    bytes: (layer.find(name)?.encoding.bits ?? 32) / 8,
  });
  const codes = layer.field("weight", { type: "float8", shape: [outputs, inputs] });
  const scales = layer.field(end, tile ? { type: "real", shape: tiles } : single(end));
  const others = INPUT_SCALES.filter((name) => layer.find(name)).map((name) => layer.field(name, single(name)));
  return (enter) => {
    const spread = perBlock(perBlock(enter(scales).reshape([count, ...tiles]), 1, rows, outputs), 2, columns, inputs);
    return others.reduce(
      (weight, other) => weight.add(enter(other).reshape([count, 1, 1]).mul(0)),
      enter(codes).mul(spread),
    );
  };
}

const isEightBit = (layer: Layer): boolean => layer.find("weight")?.encoding.type === "float8";

function skippedIn(config: Config): string[] | undefined {
  const [names] = ["modules_to_not_convert", "ignored_layers"].flatMap((key) =>
    [config.optional(key, t.array(t.string))].filter(Boolean),
  );
  return names;
}

/** transformers' own files name the scale `weight_scale_inv`, though it multiplies. vLLM's have one `weight_scale`. */
export function fp8(config: Config): Scheme {
  config.demand("expert_dtype", "fp8");
  const tile = config.optional("weight_block_size", t.tuple([Size, Size]));
  return {
    name: "FP8",
    skipped: skippedIn(config),
    isPacked: isEightBit,
    pack: (layer) =>
      layer.find("weight_scale") ? tiled(layer, "weight_scale", undefined) : tiled(layer, "weight_scale_inv", tile),
  };
}

export function fbgemmFp8(config: Config): Scheme {
  return {
    name: "FP8",
    skipped: skippedIn(config),
    isPacked: isEightBit,
    pack: (layer) => tiled(layer, "weight_scale", [1, layer.inputs]),
  };
}
