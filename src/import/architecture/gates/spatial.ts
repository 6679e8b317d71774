/** Convolution and pooling on inputs of shape [channels, sizes…]. */
import { convolve, convolveTransposed } from "../../../layers/convolution.js";
import { averagePool, maxPool, type PoolingOptions } from "../../../layers/pooling.js";
import { squeeze, unsqueeze } from "../../../layers/shaping.js";
import { type Shape, showShape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import { bias } from "../common.js";
import { defaulted, optional, required, type Values } from "../fields.js";
import { gate } from "../gate.js";
import { choice, either, list, MOST_AXES, size, whole } from "../kinds.js";
import type { Site } from "../site.js";
import { demandAxes, demandDivides } from "./parts.js";

const sizes = either(size, list(size, 1, MOST_AXES));
const margins = either(whole(0), list(whole(0), 1, MOST_AXES));

const kernel = required(sizes, "The window's size: one for all the spatial axes, or one for each.");
const padding = defaulted(
  either(margins, choice("same", "valid")),
  0,
  'The entries added at both ends of each spatial axis, or "same".',
);

const poolFields = {
  kernel,
  stride: optional(sizes, "The step between windows. By default the window's size."),
  padding,
};

const convFields = {
  channels: required(size, "The channels of the result."),
  kernel,
  stride: defaulted(sizes, 1, "The step between windows."),
  padding,
  dilation: defaulted(sizes, 1, "The step between a window's entries."),
  groups: defaulted(size, 1, "The groups that the channels are divided into."),
  bias,
};

type Window = Values<typeof poolFields> & { dilation?: number | Shape };

/** A name such as conv2d says how many spatial axes there are, which catches a batch axis. */
function spatialAxes(site: Site, x: Tensor): number {
  const named = /(\d)d$/i.exec(site.spelled)?.[1];
  if (x.rank >= 2 && (named === undefined || Number(named) === x.rank - 1)) return x.rank - 1;
  const wanted = `channels and then ${named ?? "1 or more"} spatial axes, with no batch axis`;
  return site.fail(`needs an input with ${wanted}, not ${showShape(x.shape)}.`);
}

function slidingOf(site: Site, x: Tensor, { kernel, stride = kernel, padding, dilation = 1 }: Window): PoolingOptions {
  const axes = spatialAxes(site, x);
  const each = (field: string, value: number | Shape): Shape => {
    if (typeof value === "number") return Array.from({ length: axes }, () => value);
    if (value.length === axes) return value;
    return site.fail(
      `has ${value.length} values of "${field}", and its input ${showShape(x.shape)} has ${axes} spatial axes after its channels.`,
    );
  };
  const pads =
    padding === "same" ? padding : each("padding", padding === "valid" ? 0 : padding).map((n) => [n, n] as const);
  return {
    kernel: each("kernel", kernel),
    strides: each("stride", stride),
    dilations: each("dilation", dilation),
    pads,
  };
}

function convolution(site: Site, x: Tensor, fields: Values<typeof convFields>, isTransposed: boolean): Tensor {
  const { channels, groups } = fields;
  const sliding = slidingOf(site, x, fields);
  for (const count of [x.dim(0), channels]) demandDivides(site, groups, "groups", count);
  const leading = isTransposed ? [x.dim(0), channels / groups] : [channels, x.dim(0) / groups];
  const weight = site.weight("weight", [...leading, ...sliding.kernel]);
  const options = { ...sliding, groups, bias: fields.bias ? site.weight("bias", [channels]) : undefined };
  return squeeze((isTransposed ? convolveTransposed : convolve)(unsqueeze(x, 0), weight, options), 0);
}

function byChannel(site: Site, x: Tensor): Tensor {
  demandAxes(site, x, "channels", "sizes…");
  return x.reshape([x.dim(0), -1]);
}

export const spatial = {
  conv: gate({
    summary: "convolution, padded with zeros",
    aliases: ["convolution", "conv1d", "conv2d", "conv3d"],
    fields: convFields,
    build: (site, [x], fields) => convolution(site, x, fields, false),
  }),
  "conv-transpose": gate({
    summary: "transposed convolution; the padding is cut from the result",
    aliases: ["conv-transpose1d", "conv-transpose2d", "conv-transpose3d"],
    fields: convFields,
    build: (site, [x], fields) => convolution(site, x, fields, true),
  }),
  "max-pool": gate({
    summary: "the greatest entry of each window",
    aliases: ["max-pooling", "max-pool1d", "max-pool2d", "max-pool3d"],
    fields: poolFields,
    build: (site, [x], fields) => maxPool(x, slidingOf(site, x, fields)),
  }),
  "average-pool": gate({
    summary: "the mean of each window, with padding counted as zeros",
    aliases: ["average-pooling", "avg-pool", "avg-pool1d", "avg-pool2d", "avg-pool3d"],
    fields: poolFields,
    build: (site, [x], fields) => averagePool(x, { ...slidingOf(site, x, fields), countPadding: true }),
  }),
  "global-max-pool": gate({
    summary: "the greatest entry of each channel",
    build: (site, [x]) => squeeze(byChannel(site, x).reduceMax(1), 1),
  }),
  "global-average-pool": gate({
    summary: "the mean of each channel",
    aliases: ["global-avg-pool"],
    build: (site, [x]) => squeeze(byChannel(site, x).mean(1), 1),
  }),
};
