import { Module } from "./blocks/module.js";
import { bodyPathOf, type Encoded, type Head, type Network } from "./family.js";
import type { Weights } from "./weights.js";

/** Builds a class's body and head, taking each tensor from `weights`. The family must have that head. */
export function buildNetwork(
  parts: Omit<Network, "root" | "body">,
  weights: Weights,
): ReturnType<Head> & { encoded: Encoded } {
  const { family, kind } = parts;
  const root = new Module(weights);
  const network = { ...parts, root, body: root.at(bodyPathOf(family, kind)) };
  const encoded = family.encode(network);
  return { ...family.heads[kind]!(network, encoded), encoded };
}
