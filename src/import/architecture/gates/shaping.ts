/** Gates that only move entries. */
import { indices } from "../../../program/shape.js";
import { defaulted, optional, required } from "../fields.js";
import { gate } from "../gate.js";
import { either, integer, list, MOST_AXES, plain, real, size } from "../kinds.js";
import { simple } from "./parts.js";

const rest = plain<-1>("-1", { const: -1 }, (value) => value === -1);

export const shaping = {
  identity: simple("its input", (u) => u),
  dropout: gate({
    summary: "its input, as at inference",
    inline: true,
    fields: { rate: optional(real, "It changes nothing.") },
    build: (_, [u]) => u,
  }),
  flatten: simple("all its entries on one axis", (u) => u.reshape([-1])),
  reshape: gate({
    summary: "the same entries in another shape",
    inline: true,
    fields: { shape: required(list(either(size, rest), 0, MOST_AXES), "The shape. One -1 stands for what is left.") },
    build: (_, [u], { shape }) => u.reshape(shape),
  }),
  transpose: gate({
    summary: "its axes in another order",
    aliases: ["permute"],
    inline: true,
    fields: {
      axes: optional(list(integer, 1, MOST_AXES), "The input's axes in their new order. By default reversed."),
    },
    build(site, [u], { axes = indices(u.rank).reverse() }) {
      if (axes.length !== u.rank) site.fail(`must list all ${u.rank} axes of its input.`);
      return u.transpose(axes);
    },
  }),
  slice: gate({
    summary: "consecutive entries of an axis",
    inline: true,
    fields: {
      axis: defaulted(integer, -1, "The axis."),
      start: defaulted(integer, 0, "The first entry. A negative one counts from the end."),
      length: optional(size, "How many entries. By default all the rest."),
    },
    build(_, [u], { axis, start, length }) {
      const first = start < 0 ? start + u.dim(axis) : start;
      return u.slice(axis, first, length ?? u.dim(axis) - first);
    },
  }),
  concat: gate({
    summary: "its inputs joined along an axis",
    aliases: ["concatenate", "cat"],
    arity: [1, Infinity],
    inline: true,
    fields: { axis: defaulted(integer, -1, "The axis.") },
    build: (site, inputs, { axis }) => site.builder.concatenate(inputs, axis),
  }),
};
