/** Gates that hold nodes. Those may read whatever the gate itself could. */
import { sameShape, showShape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import { defaulted, optional, required } from "../fields.js";
import { type Body, gate } from "../gate.js";
import { body, flag, name, shape, size } from "../kinds.js";
import type { Site } from "../site.js";

const state = defaulted(name, "state", "The name by which the nodes read the value that goes round.");

const around = (site: Site, nodes: Body, name: string, value: Tensor): Tensor =>
  site.seeing([[name, value]], site.scope).run(nodes, value);

function branch(site: Site, nodes: Body, x: Tensor): Tensor {
  const result = site.block(nodes, x);
  if (sameShape(result.shape, x.shape)) return result;
  return site.fail(
    `has nodes that take ${showShape(x.shape)} to ${showShape(result.shape)}, and they must keep the shape.`,
  );
}

export const blocks = {
  residual: gate({
    summary: "x + F(x)",
    aliases: ["skip"],
    fields: { nodes: required(body, "F.") },
    build: (site, [x], { nodes }) => x.add(branch(site, nodes, x)),
  }),
  "gated-residual": gate({
    summary: "x + G(x)·F(x), entry by entry",
    fields: { nodes: required(body, "F."), gating: required(body, "G.") },
    build: (site, [x], { nodes, gating }) => x.add(branch(site, nodes, x).mul(branch(site.part("gating"), gating, x))),
  }),
  repeat: gate({
    summary: "the nodes applied several times, each time to the last result",
    inline: true,
    fields: {
      times: required(size, "How many times."),
      nodes: required(body, "One round."),
      shared: defaulted(flag, false, "Whether all rounds have the same parameters, as in a looped block."),
      state,
    },
    build(site, [x], { times, nodes, shared, state }) {
      let value = x;
      site.each(times, (index) => {
        const round = shared ? site.round(index) : site.part(index);
        value = site.builder.compose("block", round.label, () => around(round, nodes, state, value));
      });
      return value;
    },
  }),
  "fixed-point": gate({
    summary: "the z with z = F(z), assumed to exist and be unique; F reads other nodes by name",
    aliases: ["deep-equilibrium", "deq", "equilibrium"],
    inline: true,
    fields: {
      nodes: required(body, "F. Its first node reads z by default."),
      shape: optional(shape, "The shape of z. By default the input's, which is used for nothing else."),
      state,
    },
    build: (site, [x], { nodes, shape = x.shape, state }) =>
      site.builder.fixedPoint(shape, (z) => around(site, nodes, state, z)),
  }),
};
