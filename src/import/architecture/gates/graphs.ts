/**
 * Layers on a graph of fixed size. Each reads features of shape [nodes, width] and an adjacency matrix, whose entry
 * (i, j) is positive where node i hears from node j.
 */
import { divide, equal } from "../../../layers/arithmetic.js";
import { mergeHeads, splitHeads } from "../../../layers/attention.js";
import { squeeze, transposed, unsqueeze } from "../../../layers/shaping.js";
import { sameShape, showShape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import { bias, units } from "../common.js";
import { defaulted, optional, required } from "../fields.js";
import { type Body, type GateInputs, gate } from "../gate.js";
import { body, choice, real, size } from "../kinds.js";
import type { Site } from "../site.js";
import { dense } from "./parts.js";

function edgesOf(site: Site, [x, adjacency]: GateInputs): Tensor {
  if (x.rank === 2 && sameShape(adjacency.shape, [x.dim(0), x.dim(0)])) return adjacency.step();
  const given = `${showShape(x.shape)} and ${showShape(adjacency.shape)}`;
  return site.fail(`needs features [nodes, width] and an adjacency matrix [nodes, nodes], not ${given}.`);
}

function withLoops(edges: Tensor): Tensor {
  const nodes = edges.builder.iota(edges.dim(0));
  return edges.max(equal(unsqueeze(nodes, 1), nodes));
}

/** The number of neighbours, or 1 where there are none. */
const degrees = (edges: Tensor): Tensor => edges.sum(-1).max(1);

/** The sum over j of the block's result on xᵢ joined with xⱼ. */
function sumOfMessages(site: Site, x: Tensor, edges: Tensor, nodes: Body): Tensor {
  const shape = [x.dim(0), ...x.shape];
  const pairs = site.builder.concatenate([unsqueeze(x, 1).broadcast(shape), x.broadcast(shape)], -1);
  const messages = site.part("message").block(nodes, pairs);
  if (!sameShape(messages.shape.slice(0, -1), edges.shape)) {
    site.fail(`has messages of shape ${showShape(messages.shape)}, and its nodes may change only the last axis.`);
  }
  return squeeze(unsqueeze(edges, 1).contract(messages), 1);
}

export const graphs = {
  "message-passing": gate({
    summary: "a linear map of each node, plus an affine map of the sum or mean of its neighbours' messages",
    aliases: ["mpnn", "graph-sage"],
    arity: [2, 2],
    fields: {
      units,
      aggregate: defaulted(choice("sum", "mean"), "sum", "How messages are combined."),
      nodes: optional(body, "The message from j to i, given xᵢ joined with xⱼ. By default it is xⱼ."),
      bias,
    },
    build(site, inputs, { units, aggregate, nodes, bias }) {
      const [x, edges] = [inputs[0], edgesOf(site, inputs)];
      const sum = nodes ? sumOfMessages(site, x, edges, nodes) : edges.contract(x);
      const heard = aggregate === "mean" ? divide(sum, degrees(edges)) : sum;
      return dense(site.part("self"), x, units, false).add(dense(site.part("neighbours"), heard, units, bias));
    },
  }),
  "graph-conv": gate({
    summary: "an affine map of D^(−1/2)·A·D^(−1/2)·x, where A has a loop at each node",
    aliases: ["gcn", "graph-convolution"],
    arity: [2, 2],
    fields: { units, bias },
    build(site, inputs, { units, bias }) {
      const edges = withLoops(edgesOf(site, inputs));
      const scale = degrees(edges).rsqrt();
      return dense(site, edges.contract(inputs[0].mul(scale)).mul(scale), units, bias);
    },
  }),
  "graph-attention": gate({
    summary: "additive attention over each node and its neighbours, with the heads joined",
    aliases: ["gat"],
    arity: [2, 2],
    fields: {
      units: required(size, "The width of each head."),
      heads: defaulted(size, 1, "The number of heads."),
      slope: defaulted(real, 0.2, "The slope of the scores' leaky ReLU."),
      bias,
    },
    build(site, inputs, { units, heads, slope, bias }) {
      const edges = withLoops(edgesOf(site, inputs));
      const values = splitHeads(dense(site, inputs[0], heads * units, false), heads);
      const score = (part: string): Tensor => values.contract(unsqueeze(site.weight(part, [heads, units]), -1));
      const scores = score("target")
        .add(transposed(score("source")))
        .gate("leaky-relu", slope);
      const joined = mergeHeads(scores.gate("masked-softmax", edges).contract(values));
      return bias ? joined.add(site.weight("bias", [heads * units])) : joined;
    },
  }),
};
