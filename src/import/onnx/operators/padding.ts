import { padAxis } from "../../../layers/padding.js";
import { halved } from "../../../layers/sliding.js";
import { indices } from "../../../program/shape.js";
import type { Operand, Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable } from "../table.js";
import { givenList, marginsOf } from "./window.js";

function padded(node: Call, pads: readonly number[], value: () => Operand, axes?: readonly number[]): Tensor {
  const x = node.tensor(0);
  const mode = node.choice("mode", ["constant", "edge", "reflect", "wrap"], "constant");
  const margins = marginsOf(node, pads);
  if (margins.length !== (axes?.length ?? x.rank)) node.invalid("the pads must hold two numbers for each axis");
  const fill = mode === "constant" ? value() : mode;
  return margins.reduce((u, own, index) => padAxis(u, axes?.[index] ?? index, own, fill), x);
}

function paddedByAttributes(node: Call, name: string): Tensor {
  const value = node.float("value", 0);
  return padded(node, node.ints(name), () => value);
}

function centerCropPad(node: Call): Tensor {
  const x = node.tensor(0);
  const [sizes, axes] = [node.numbers(1), givenList(node, "axes") ?? indices(x.rank)];
  if (sizes.length !== axes.length) node.invalid("the shape needs a length for each axis");
  return axes.reduce((u, axis, index) => {
    const change = sizes[index]! - u.dim(axis);
    return padAxis(u, axis, halved(change, change < 0 ? "first" : "last"));
  }, x);
}

function crop(node: Call): Tensor {
  const x = node.tensor(0);
  const [left = 0, top = 0, right = 0, bottom = 0] = node.ints("border");
  const [height = x.dim(-2) - top - bottom, width = x.dim(-1) - left - right] = node.ints("scale", []);
  return x.slice(-2, top, height).slice(-1, left, width);
}

export const padding: OperatorTable = {
  Pad: {
    1: (node) => paddedByAttributes(node, "paddings"),
    2: (node) => paddedByAttributes(node, "pads"),
    11: (node) =>
      padded(node, node.numbers(1), () => node.optional(2, "tensor") ?? 0, node.has(3) ? node.numbers(3) : undefined),
  },
  CenterCropPad: centerCropPad,
  Crop: crop,
};
