/** Gates that read no input, or only by name. */
import { evaluate } from "../expression.js";
import { defaulted, required } from "../fields.js";
import { gate } from "../gate.js";
import { expression, shape, size, table } from "../kinds.js";

export const parameterFields = { shape: defaulted(shape, [], "Its shape.") };

export const leaves = {
  parameter: gate({
    summary: "a trainable tensor, named as the node is",
    arity: [0, 0],
    inline: true,
    fields: parameterFields,
    build: (site, _, { shape }) => site.weight("", shape),
  }),
  constant: gate({
    summary: "fixed numbers",
    arity: [0, 0],
    inline: true,
    fields: { value: required(table, "The numbers, in nested lists.") },
    build: (site, _, { value }) => site.builder.constant(value.values, value.shape),
  }),
  positions: gate({
    summary: "the positions 0, 1, …, length − 1, of shape [length, 1]",
    arity: [0, 0],
    inline: true,
    fields: { length: required(size, "How many there are.") },
    build: (site, _, { length }) => site.builder.iota(length).reshape([length, 1]),
  }),
  expression: gate({
    summary: "a formula over inputs and earlier nodes",
    arity: [0, 0],
    inline: true,
    fields: { expression: required(expression, "The formula.") },
    build: (site, _, { expression }) => evaluate(site, expression),
  }),
};
