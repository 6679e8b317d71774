import { divide, equal, unequal } from "../../../layers/arithmetic.js";
import { moveAxis, onAxis, squeeze, unsqueeze } from "../../../layers/shaping.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable } from "../table.js";

const total = (u: Tensor): Tensor => u.reshape([-1]).sum(0).reshape([]);

/** Input 1 holds the labels, and input 2 any weight for each class. The classes are on axis 1. */
function likelihoodLoss(node: Call, logarithms: Tensor): Tensor {
  const labels = node.index(1);
  const isLabel = equal(unsqueeze(labels, -1), node.builder.iota(logarithms.dim(1)));
  const chosen = squeeze(moveAxis(logarithms, 1, -1).mul(isLabel).sum(-1), -1);
  const classWeights = node.optional(2, "weight")?.gather(labels) ?? node.builder.lift(1).broadcast(labels.shape);
  const weights = classWeights.mul(
    node.hasAttribute("ignore_index") ? unequal(labels, node.setting("ignore_index", node.int("ignore_index"))) : 1,
  );
  const losses = chosen.mul(weights).neg();
  const reduction = node.choice("reduction", ["mean", "sum", "none"], "mean");
  if (reduction === "none") return losses;
  return divide(total(losses), reduction === "mean" ? total(weights) : 1);
}

export const losses: OperatorTable = {
  NegativeLogLikelihoodLoss: (node) => likelihoodLoss(node, node.tensor(0)),
  SoftmaxCrossEntropyLoss(node) {
    const logarithms = onAxis(node.tensor(0), 1, (u) => u.gate("log-softmax"));
    return [likelihoodLoss(node, logarithms), logarithms];
  },
};
