import { type Extension, type Margins, pad, padAxis } from "../../../layers/padding.js";
import { halved } from "../../../layers/sliding.js";
import { axisOf, indices } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable } from "../table.js";
import { givenList, marginsOf } from "./window.js";

/** A Pad's margins for every axis. Before opset 11 they are an attribute. */
function marginsByAxis(node: Call): Margins[] {
  const shape = node.shape(0);
  const given = marginsOf(
    node,
    node.isBefore(11) ? node.ints(node.isBefore(2) ? "paddings" : "pads") : node.numbers(1),
  );
  const axes = node.has(3) ? node.numbers(3).map((axis) => axisOf(shape, axis)) : indices(shape.length);
  if (given.length !== new Set(axes).size) node.invalid("the pads must hold two numbers for each axis");
  return shape.map((_, axis) => given[axes.indexOf(axis)] ?? [0, 0]);
}

const modeOf = (node: Call): Extension | "constant" =>
  node.choice("mode", ["constant", "edge", "reflect", "wrap"], "constant");

function padded(node: Call): Tensor {
  node.ignore("value");
  const mode = modeOf(node);
  const value = node.isBefore(11) && mode === "constant" ? node.coefficient("value", 0) : 0;
  return pad(node.tensor(0), marginsByAxis(node), mode === "constant" ? (node.optional(2, "tensor") ?? value) : mode);
}

/** Undefined unless the node is a Pad that fills with −∞. */
export function marginsOfMinusInfinity(node: Call): Margins[] | undefined {
  if (node.op !== "Pad" || node.domain !== "" || modeOf(node) !== "constant") return undefined;
  const value = node.has(2) ? node.input(2).constant?.values()[0] : node.peekFloat("value", 0);
  return value === -Infinity ? marginsByAxis(node) : undefined;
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
  Pad: padded,
  CenterCropPad: centerCropPad,
  Crop: crop,
};
