/** The data in rules/ that is compiled into the checker. */
import canonicalize from "canonicalize";
import closure from "../../rules/closure.json" with { type: "json" };
import gates from "../../rules/gates.json" with { type: "json" };
import { refuse } from "../base/rejection.js";
import type { Definition, Step } from "../format/types.js";

export interface Gate {
  exact: boolean;
  loss: boolean;
}

const OPS = new Map(
  Object.entries(closure).flatMap(([rule, { steps }]) =>
    Object.entries<(number | null)[]>(steps).map(([op, [least, most]]) => [op, { rule, least, most }] as const),
  ),
);

const GATES = new Map(gates.map((gate) => [gate.definition.name, gate]));

/** The step stands under its op's rule, with a number of premises that the op takes. */
export function checkRule(step: Step): void {
  const { rule, least, most } = OPS.get(step.op) ?? refuse("there is no such op");
  if (step.rule !== rule) refuse(`${step.op} belongs to the rule ${rule}`);
  const count = step.premises.length;
  if (count < least! || count > (most ?? count)) refuse(`${step.op} doesn't take ${count} premises`);
}

/** The standard gate that a definition is. Any name but `std:…` is only the signer's label. */
export function standardGate(definition: Definition): Gate | undefined {
  if (!definition.name.startsWith("std:")) return undefined;
  const gate = GATES.get(definition.name) ?? refuse("there is no such standard gate");
  if (canonicalize(definition) !== canonicalize(gate.definition)) refuse("it is not the standard gate of that name");
  return gate;
}
