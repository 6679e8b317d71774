/** The attributes that convolution and pooling operators share. */
import type { Margins } from "../../../layers/padding.js";
import type { Sliding } from "../../../layers/sliding.js";
import type { Call } from "../call.js";

/** A list of whole numbers. Some exporters write an empty one for the default. */
export function givenList(node: Call, name: string): readonly number[] | undefined {
  const values = node.ints(name, []);
  return values.length > 0 ? values : undefined;
}

/** ONNX lists what is added before each axis, and then what is added after each. */
export function marginsOf(node: Call, pads: readonly number[]): Margins[] {
  if (pads.length % 2 !== 0) node.invalid("the pads must hold two numbers for each axis");
  return pads.slice(0, pads.length / 2).map((before, axis) => [before, pads[pads.length / 2 + axis]!]);
}

function paddingOf(node: Call): Sliding["pads"] {
  const automatic = node.choice("auto_pad", ["", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"], "NOTSET");
  const pads = givenList(node, "pads");
  if (automatic === "" || automatic === "NOTSET") return pads && marginsOf(node, pads);
  if (pads?.some((pad) => pad !== 0)) node.unsupported("runtimes disagree on pads that are given beside auto_pad");
  return ({ VALID: undefined, SAME_UPPER: "same", SAME_LOWER: "same-lower" } as const)[automatic];
}

export function slidingOf(node: Call): Sliding {
  return { strides: givenList(node, "strides"), dilations: givenList(node, "dilations"), pads: paddingOf(node) };
}
