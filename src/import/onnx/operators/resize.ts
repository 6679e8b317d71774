import { USUAL_CUBIC } from "../../../layers/interpolation.js";
import { alignedCorners, halfPixel, type Placement, type ResizeOptions, resizeAxis } from "../../../layers/resize.js";
import { indices } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import { type Role, settingOf } from "../roles/role.js";
import type { OperatorTable } from "../table.js";
import { isFloat } from "../types.js";
import { givenList } from "./window.js";

/** An axis of `size` entries that becomes one of `length`. The scale is their ratio, unless the file gives its own. */
interface Stretch {
  axis: number;
  size: number;
  length: number;
  scale: number;
}

const asymmetric = ({ length, scale }: Stretch): Placement => ({ length, slope: 1 / scale, offset: 0 });

const PLACEMENTS = {
  asymmetric,
  half_pixel: ({ length, scale }) => halfPixel(length, scale),
  pytorch_half_pixel: ({ length, scale }) =>
    length === 1 ? { length, slope: 0, offset: 0 } : halfPixel(length, scale),
  tf_half_pixel_for_nn: (stretch) => ({ ...asymmetric(stretch), offset: 0.5 / stretch.scale }),
  align_corners: ({ length, size }) => alignedCorners(length, size),
  half_pixel_symmetric({ length, scale, size }) {
    const placement = halfPixel(length, scale);
    return { ...placement, offset: placement.offset + (size - length / scale) / 2 };
  },
  tf_crop_and_resize({ length, size }, start, end) {
    if (length === 1) return { length, slope: 0, offset: ((start + end) / 2) * (size - 1) };
    return { length, slope: (end - start) * alignedCorners(length, size).slope, offset: start * (size - 1) };
  },
} satisfies Record<string, (stretch: Stretch, start: number, end: number) => Placement>;

const ROUNDINGS = { round_prefer_floor: "half-down", round_prefer_ceil: "half-up", floor: "down", ceil: "up" } as const;

const keysOf = <T extends object>(table: T): (keyof T & string)[] => Object.keys(table) as (keyof T & string)[];

function scaled(node: Call, axes: readonly number[], scales: readonly number[]): Stretch[] {
  if (scales.length !== axes.length) node.invalid("there must be one scale or size for each axis");
  return axes.map((axis, index) => {
    const [size, scale] = [node.tensor(0).dim(axis), scales[index]!];
    return { axis, size, scale, length: Math.floor(Math.fround(size * scale)) };
  });
}

/** Scales that give whole lengths say no more than those lengths do. Any other also shifts where the samples fall. */
function roleOfScales(node: Call, scales: ArrayLike<number>, axes: readonly number[] = indices(scales.length)): Role {
  const lengths = axes.map((axis, at) => node.shape(0).at(axis)! * scales[at]!);
  const areWhole = lengths.every((length) => Math.abs(length - Math.round(length)) <= length * 2 ** -20);
  return {
    kind: areWhole && scales.length > 0 ? "scale" : "setting",
    key: "resize-scales",
    why: "the scales of a resize",
  };
}

const scalesAt = (node: Call, index: number, axes?: readonly number[]): number[] =>
  node.numbers(index, roleOfScales(node, node.input(index).constant?.known ?? [], axes));

function stretchesOf(node: Call): Stretch[] {
  const x = node.tensor(0);
  const axes = givenList(node, "axes") ?? indices(x.rank);
  const policy = node.choice("keep_aspect_ratio_policy", ["stretch", "not_larger", "not_smaller"], "stretch");
  if (!node.has(3)) return scaled(node, axes, scalesAt(node, 2, axes));
  const ratios = node.numbers(3).map((length, index) => length / x.dim(axes[index] ?? 0));
  const common = (policy === "not_larger" ? Math.min : Math.max)(...ratios);
  return scaled(node, axes, policy === "stretch" ? ratios : ratios.map(() => common)).map((stretch) => ({
    ...stretch,
    length: Math.round(stretch.size * stretch.scale),
  }));
}

function modeOf(node: Call): ResizeOptions["mode"] {
  const mode = node.choice("mode", ["nearest", "linear", "bilinear", "cubic"], "nearest");
  if (mode !== "nearest" && !isFloat(node.type(0)))
    node.unsupported("runtimes round interpolated integers differently");
  return mode === "bilinear" ? "linear" : mode;
}

/** Refuses what the specification's versions and onnxruntime read differently. */
function demandAgreed(node: Call, { size, length, scale }: Stretch, placement: keyof typeof PLACEMENTS): void {
  if (Math.abs(size * scale - length) <= length * 2 ** -20) return;
  if (length === size) node.unsupported("runtimes disagree on a scale other than 1 that leaves a length as it is");
  if (placement === "align_corners" || placement === "tf_crop_and_resize") {
    node.unsupported(`runtimes disagree on ${placement} where a scale gives a length that is not whole`);
  }
}

function resize(node: Call): Tensor {
  const placement = node.choice("coordinate_transformation_mode", keysOf(PLACEMENTS), "half_pixel");
  const isCrop = placement === "tf_crop_and_resize";
  const [antialias, beyond] = [node.flag("antialias"), node.float("extrapolation_value", 0)];
  const options: ResizeOptions = {
    mode: modeOf(node),
    rounding: ROUNDINGS[node.choice("nearest_mode", keysOf(ROUNDINGS), "round_prefer_floor")],
    cubic: node.float("cubic_coeff_a", USUAL_CUBIC),
    dropOutside: node.flag("exclude_outside"),
    beyond: isCrop ? beyond : undefined,
  };
  const stretches = stretchesOf(node);
  const region = isCrop ? node.numbers(1, settingOf("crop", "a region to crop")) : [];
  return stretches.reduce((x, stretch, index) => {
    const { axis, scale } = stretch;
    demandAgreed(node, stretch, placement);
    const placed = PLACEMENTS[placement](stretch, region[index] ?? 0, region[index + stretches.length] ?? 1);
    if (scale !== 1) return resizeAxis(x, axis, placed, { ...options, widening: antialias ? 1 / scale : 1 });
    const isWhole = !isCrop || stretch.length === 1 || (placed.slope === 1 && placed.offset === 0);
    return isWhole ? x : node.unsupported("runtimes disagree on cropping an axis that keeps its length");
  }, node.tensor(0));
}

/** Before opset 11 the corners line up at the start, and `nearest` rounds down to grow and up to shrink. */
function upsample(node: Call, scales: readonly number[]): Tensor {
  const mode = modeOf(node);
  return scaled(node, indices(node.shape(0).length), scales).reduce((x, stretch) => {
    demandAgreed(node, stretch, "asymmetric");
    return resizeAxis(x, stretch.axis, asymmetric(stretch), { mode, rounding: stretch.scale < 1 ? "up" : "down" });
  }, node.tensor(0));
}

export const resizing: OperatorTable = {
  Resize: { 10: (node) => upsample(node, scalesAt(node, 1)), 11: resize },
  Upsample: {
    1: (node) => upsample(node, [1, 1, node.float("height_scale"), node.float("width_scale")]),
    7: (node) => {
      const scales = node.peekFloats("scales");
      return upsample(node, node.setting("scales", scales, roleOfScales(node, scales)));
    },
    9: (node) => upsample(node, scalesAt(node, 1)),
  },
};
