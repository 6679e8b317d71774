import type { Definition, Op } from "../../checker/format/index.js";
import closure from "../../rules/closure.json" with { type: "json" };
import gates from "../../rules/gates.json" with { type: "json" };

export interface ClosureRule {
  statement: string;
  sideConditions: readonly string[];
  source: string;
  steps: Readonly<Record<string, unknown>>;
}

export interface StandardGate {
  summary: string;
  exact: boolean;
  loss: boolean;
  definition: Definition;
}

export const closureRules: ReadonlyMap<string, ClosureRule> = new Map(Object.entries(closure));

/** By full name, such as `std:softmax`. */
export const standardGates: ReadonlyMap<string, StandardGate> = new Map(
  (gates as unknown as StandardGate[]).map((gate) => [gate.definition.name, gate]),
);

/** As `--loss` and an architecture file name them. */
export const STANDARD_LOSSES: readonly string[] = [...standardGates].flatMap(([name, gate]) =>
  gate.loss ? [name.replace(/^std:|-loss$/g, "")] : [],
);

const rulesByOp = new Map([...closureRules].flatMap(([name, rule]) => Object.keys(rule.steps).map((op) => [op, name])));

export const ruleOf = (op: Op): string => rulesByOp.get(op)!;

/** Definitions other than the standard gates, by name. */
export type Definitions = ReadonlyMap<string, Definition>;

export function definitionOf(name: string, definitions: Definitions): Definition {
  const definition = standardGates.get(name)?.definition ?? definitions.get(name);
  if (!definition) throw new Error(`no definition is named ${name}`);
  return definition;
}
