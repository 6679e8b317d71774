/** Normalisation by channel, by batch and by length. */
import { divide, power, sqrt } from "../../../layers/arithmetic.js";
import { batchNorm, groupNorm, perChannel } from "../../../layers/normalisation.js";
import { lpNorm, spatialAxes } from "../../../layers/pooling.js";
import { onAxis, squeeze } from "../../../layers/shaping.js";
import { halved, patches, slidesOf } from "../../../layers/sliding.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable } from "../table.js";

const epsilonOf = (node: Call): number => node.float("epsilon", Math.fround(1e-5));

function momentsOf(x: Tensor, axes: readonly number[]): { mean: Tensor; variance: Tensor } {
  const mean = x.mean(...axes);
  return {
    mean,
    variance: x
      .sub(mean)
      .pow(2)
      .mean(...axes),
  };
}

function batchNormalization(node: Call): Tensor[] {
  node.ignore("consumed_inputs", "spatial", "momentum");
  const [x, scale, bias, mean, variance] = [
    node.tensor(0),
    node.weight(1),
    node.weight(2),
    node.weight(3),
    node.weight(4),
  ];
  if (node.isBefore(14) && (node.outputCount > 1 || !node.flag("is_test", true))) {
    node.unsupported("training mode is read only from opset 14. Export the model in evaluation mode");
  }
  if (!node.flag("training_mode")) return [batchNorm(x, { scale, bias, mean, variance }, epsilonOf(node))];
  const momentum = node.float("momentum", Math.fround(0.9));
  const moments = momentsOf(x, [0, ...spatialAxes(x)]);
  const batch = { mean: moments.mean.reshape([-1]), variance: moments.variance.reshape([-1]) };
  const running = (old: Tensor, fresh: Tensor): Tensor => old.mul(momentum).add(fresh.mul(1 - momentum));
  return [
    batchNorm(x, { scale, bias, ...batch }, epsilonOf(node)),
    running(mean, batch.mean),
    running(variance, batch.variance),
  ];
}

/** The scale and bias have a value for each channel, or in GroupNormalization before opset 21 for each group. */
function groupNormalization(node: Call, groups: number): Tensor {
  node.ignore("consumed_inputs", "stash_type");
  const [x, scale, bias] = [node.tensor(0), node.weight(1), node.weight(2)];
  if (scale.size !== x.dim(1) && scale.size !== groups) node.invalid("the scale needs a value for each channel");
  const rows = groupNorm(x, groups, epsilonOf(node)).reshape([x.dim(0), scale.size, -1]);
  return rows.mul(perChannel(scale, rows)).add(perChannel(bias, rows)).reshape(x.shape);
}

function lrn(node: Call): Tensor {
  const [x, size] = [node.tensor(0), node.int("size")];
  const energy = onAxis(x.pow(2), 1, (u) =>
    squeeze(patches(u, slidesOf(u.shape, [size], { pads: [halved(size - 1, "last")] })).mean(-1), -1),
  );
  const base = energy.mul(node.float("alpha", Math.fround(1e-4))).add(node.float("bias", 1));
  return x.mul(power(base, -node.float("beta", 0.75)));
}

function lpNormalization(node: Call): Tensor {
  const [x, p] = [node.tensor(0), node.int("p", 2)];
  if (p !== 1 && p !== 2) node.invalid("p must be 1 or 2");
  // A line of zeros stays as it is, which `positive` gives with one test.
  return divide(x, lpNorm(x, p, [node.int("axis", -1)]).positive());
}

function standardised(x: Tensor, axes: readonly number[], epsilon: number): Tensor {
  const { mean, variance } = momentsOf(x, axes);
  return divide(x.sub(mean), sqrt(variance).add(epsilon));
}

export const channelNorms: OperatorTable = {
  BatchNormalization: batchNormalization,
  InstanceNormalization: (node) => groupNormalization(node, node.tensor(0).dim(1)),
  GroupNormalization: (node) => groupNormalization(node, node.int("num_groups")),
  LRN: lrn,
  LpNormalization: lpNormalization,
  MeanVarianceNormalization: {
    1(node) {
      const x = node.tensor(0);
      const axes = [0, ...(node.flag("across_channels") ? [1] : []), ...spatialAxes(x)];
      return node.flag("normalize_variance", true) ? standardised(x, axes, 0) : x.sub(x.mean(...axes));
    },
    9: (node) => standardised(node.tensor(0), node.ints("axes", [0, 2, 3]), node.float("epsilon", Math.fround(1e-9))),
  },
};
