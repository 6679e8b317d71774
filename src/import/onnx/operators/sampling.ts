import { alignRegions } from "../../../layers/regions.js";
import { affineGrid, gridSample } from "../../../layers/sampling.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable } from "../table.js";

export function gridSampled(node: Call): Tensor {
  const mode = node.choice("mode", ["linear", "bilinear", "nearest", "cubic", "bicubic"], "linear");
  return gridSample(node.tensor(0), node.tensor(1), {
    mode: mode === "bilinear" ? "linear" : mode === "bicubic" ? "cubic" : mode,
    outside: node.choice("padding_mode", ["zeros", "border", "reflection"], "zeros"),
    alignCorners: node.flag("align_corners"),
  });
}

function roiAlign(node: Call): Tensor {
  const samples = node.int("sampling_ratio", 0);
  if (samples < 1) node.unsupported("with a sampling_ratio of 0 the number of samples depends on each region's size");
  const usual = node.isBefore(16) ? "output_half_pixel" : "half_pixel";
  return alignRegions(node.tensor(0).gather(node.index(2)), node.tensor(1).mul(node.float("spatial_scale", 1)), {
    sizes: [node.int("output_height", 1), node.int("output_width", 1)],
    samples,
    halfPixel:
      node.choice("coordinate_transformation_mode", ["half_pixel", "output_half_pixel"], usual) === "half_pixel",
    greatest: node.choice("mode", ["avg", "max"], "avg") === "max",
  });
}

export const sampling: OperatorTable = {
  GridSample: gridSampled,
  AffineGrid: (node) => affineGrid(node.tensor(0), node.numbers(1).slice(2), node.flag("align_corners")),
  RoiAlign: roiAlign,
};
