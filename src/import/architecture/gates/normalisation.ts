import { batchNorm, groupNorm, perChannel } from "../../../layers/normalisation.js";
import { moveAxis, squeeze, unsqueeze } from "../../../layers/shaping.js";
import type { Tensor } from "../../../program/tensor.js";
import { defaulted, required, type Values } from "../fields.js";
import { gate } from "../gate.js";
import { flag, integer, positive, size } from "../kinds.js";
import type { Site } from "../site.js";
import { demandAxes, demandDivides } from "./parts.js";

const epsilon = defaulted(positive, 1e-5, "What is added to the variance.");
const affine = defaulted(flag, true, "Whether a trainable scale and bias follow.");
const axis = defaulted(integer, 0, "The axis of the channels.");
const byChannel = { axis, epsilon, affine };

/** The shared layers want a batch axis, and channels after it. */
function onChannels(x: Tensor, axis: number, apply: (batch: Tensor) => Tensor): Tensor {
  return moveAxis(squeeze(apply(unsqueeze(moveAxis(x, axis, 0), 0)), 0), 0, axis);
}

function inGroups(site: Site, x: Tensor, groups: number, { axis, epsilon, affine }: Values<typeof byChannel>): Tensor {
  demandDivides(site, groups, "groups", x.dim(axis));
  return onChannels(x, axis, (batch) => {
    const normal = groupNorm(batch, groups, epsilon);
    const own = (part: string): Tensor => perChannel(site.weight(part, [x.dim(axis)]), batch);
    return affine ? normal.mul(own("weight")).add(own("bias")) : normal;
  });
}

export const normalisation = {
  "layer-norm": gate({
    summary: "mean 0 and variance 1 along the last axis",
    aliases: ["layer-normalization", "layer-normalisation"],
    fields: { epsilon, affine, bias: defaulted(flag, true, "Whether `affine` brings the bias, as well as the scale.") },
    build(site, [x], { epsilon, affine, bias }) {
      const normal = x.gate("layer-norm", epsilon);
      const own = (part: string): Tensor => site.weight(part, [x.dim(-1)]);
      return affine ? normal.mul(own("weight")).add(bias ? own("bias") : 0) : normal;
    },
  }),
  "rms-norm": gate({
    summary: "mean square 1 along the last axis",
    aliases: ["rms-normalization", "rms-normalisation"],
    fields: { epsilon, affine: defaulted(flag, true, "Whether a trainable scale follows.") },
    build: (site, [x], { epsilon, affine }) =>
      x.gate("rms-norm", epsilon).mul(affine ? site.weight("weight", [x.dim(-1)]) : 1),
  }),
  "group-norm": gate({
    summary: "mean 0 and variance 1 in each group of channels",
    aliases: ["group-normalization", "group-normalisation"],
    fields: { groups: required(size, "The number of groups."), ...byChannel },
    build: (site, [x], fields) => inGroups(site, x, fields.groups, fields),
  }),
  "instance-norm": gate({
    summary: "mean 0 and variance 1 in each channel",
    aliases: ["instance-normalization", "instance-normalisation", "instance-norm1d", "instance-norm2d"],
    fields: byChannel,
    build(site, [x], fields) {
      demandAxes(site, x, "channels", "positions");
      return inGroups(site, x, x.dim(fields.axis), fields);
    },
  }),
  "batch-norm": gate({
    summary: "batch normalisation at inference; the stored mean and variance count as parameters",
    aliases: ["batch-normalization", "batch-normalisation", "batch-norm1d", "batch-norm2d"],
    fields: { axis, epsilon },
    build(site, [x], { axis, epsilon }) {
      const own = (part: string): Tensor => site.weight(part, [x.dim(axis)]);
      const statistics = { scale: own("weight"), bias: own("bias"), mean: own("mean"), variance: own("variance") };
      return onChannels(x, axis, (batch) => batchNorm(batch, statistics, epsilon));
    },
  }),
};
