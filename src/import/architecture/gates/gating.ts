/** Layers that choose among affine maps or experts. */
import { topMask, topWeights } from "../../../layers/experts.js";
import { squeeze, unsqueeze } from "../../../layers/shaping.js";
import { showShape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import { bias, units } from "../common.js";
import { defaulted, optional, required } from "../fields.js";
import { type Body, gate } from "../gate.js";
import { body, choice, flag, size } from "../kinds.js";
import type { Site } from "../site.js";
import { dense } from "./parts.js";

/** One affine map for each weight on the last axis, and their weighted sum. */
function mixAffine(site: Site, x: Tensor, weights: Tensor, units: number, hasBias: boolean): Tensor {
  const results = dense(site.part("experts"), x, weights.dim(-1) * units, hasBias).reshape([...weights.shape, units]);
  return squeeze(unsqueeze(weights, -1).mul(results).sum(-2), -2);
}

function mixBlocks(site: Site, x: Tensor, weights: Tensor, nodes: Body): Tensor {
  let sum: Tensor | undefined;
  site.each(weights.dim(-1), (index) => {
    const expert = site.part("experts").part(index);
    const result = site.builder.compose("expert", expert.label, () => expert.block(nodes, x));
    if (result.rank !== x.rank)
      site.fail(`has experts that give ${showShape(result.shape)}, and may change only the last axis.`);
    const share = result.mul(weights.slice(-1, index, 1));
    sum = sum?.add(share) ?? share;
  });
  return sum!;
}

export const gating = {
  maxout: gate({
    summary: "for each unit, the greatest of several affine maps",
    fields: { units, pieces: defaulted(size, 2, "The affine maps of each unit."), bias },
    build(site, [x], { units, pieces, bias }) {
      const candidates = dense(site, x, units * pieces, bias).reshape([...x.shape.slice(0, -1), units, pieces]);
      return squeeze(candidates.reduceMax(-1), -1);
    },
  }),
  "winner-take-all": gate({
    summary: "one affine map on each polyhedral cell; the cell is the one with the greatest affine score",
    aliases: ["wta"],
    fields: { units, cells: required(size, "The number of cells."), bias },
    build(site, [x], { units, cells, bias }) {
      return mixAffine(site, x, topMask(dense(site.part("router"), x, cells, bias), 1), units, bias);
    },
  }),
  "mixture-of-experts": gate({
    summary: "a sum of experts, weighted by an affine router",
    aliases: ["moe"],
    fields: {
      experts: required(size, "The number of experts."),
      nodes: optional(body, "One expert. Each has parameters of its own."),
      units: optional(size, "Instead of `nodes`: the experts are affine maps to this many units."),
      routing: defaulted(choice("hard", "top-k", "softmax"), "top-k", "The best expert alone, the best k, or all."),
      k: optional(size, "For top-k routing: how many experts are chosen. By default 2."),
      renormalise: defaulted(flag, true, "For top-k routing: whether the softmax is over the chosen experts alone."),
      bias,
    },
    build(site, [x], { experts, nodes, units, routing, k, renormalise, bias }) {
      if (!nodes === !units) site.fail('must have either "nodes" or "units".');
      if (k && routing !== "top-k") site.fail(`has "k", but its routing is ${routing}.`);
      if (k && k > experts) site.fail(`can't choose ${k} of ${experts} experts.`);
      const scores = dense(site.part("router"), x, experts, bias);
      const weights = {
        hard: () => topMask(scores, 1),
        "top-k": () => topWeights(scores, k ?? 2, renormalise),
        softmax: () => scores.gate("softmax"),
      }[routing]();
      return nodes ? mixBlocks(site, x, weights, nodes) : mixAffine(site, x, weights, units!, bias);
    },
  }),
};
