import type { Node } from "../program/node.js";
import { upstream } from "../program/order.js";
import type { Tensor } from "../program/tensor.js";
import type { Value } from "../program/value.js";
import { applyStep, type Environment } from "./index.js";

const known = new WeakMap<Node, Value>();

function computed(node: Node, environment: Environment): Value {
  if (node.data) return { shape: node.facts.shape, data: node.data.values() };
  const premises = node.premises.map((premise) => known.get(premise)!);
  return applyStep(node.operation, premises, environment)[0]!;
}

/** The value of a tensor that reads no input, with any parameters at their stored values. */
export function storedValue({ node: wanted, builder }: Tensor): Value {
  if (wanted.facts.readsInput) throw new Error("a tensor that reads an input has no value at import");
  const environment: Environment = { definitions: builder.definitions, leaf: () => undefined, routers: new Map() };
  for (const node of upstream([wanted], (node) => (known.has(node) ? [] : node.premises))) {
    if (!known.has(node)) known.set(node, computed(node, environment));
  }
  return known.get(wanted)!;
}
