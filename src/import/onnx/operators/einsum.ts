import { einsum } from "../../../layers/einsum.js";
import { indices } from "../../../program/shape.js";
import type { OperatorTable } from "../table.js";

export const einsteinSum: OperatorTable = {
  Einsum: (node) => einsum(node.string("equation"), ...indices(node.inputCount).map((input) => node.weight(input))),
};
