/** Readies a program's fixed values for a certificate. */
import type { Operation } from "../../checker/format/index.js";
import { LITERAL_BUDGET } from "../program/builder.js";
import { showRange } from "../program/facts/range.js";
import { makeNode, type Node, nodesOf, type Program, rewrite, rootsOf } from "../program/node.js";
import { dataOf } from "../program/value.js";
import { allSteps } from "./blame.js";
import { declareChains } from "./chains.js";

const keyOf = ({ shape, values }: Operation<"constant">): string => `${shape}:${values}`;

/** The largest constants, as many as must go for the rest to fit the budget. */
function overBudget(program: Program): Set<string> {
  const sizes = new Map<string, number>();
  for (const { operation } of allSteps(rootsOf(program).map((root) => root.facts))) {
    if (operation.op === "constant") sizes.set(keyOf(operation), operation.values.length);
  }
  let excess = [...sizes.values()].reduce((total, size) => total + size, -LITERAL_BUDGET);
  const spilled = new Set<string>();
  if (excess <= 0) return spilled;
  // A constant inside a standard gate can't change, and a loss's scale must stay a literal.
  const own = nodesOf(program).flatMap(({ operation }) => (operation.op === "constant" ? [keyOf(operation)] : []));
  for (const key of [...new Set(own)].sort((a, b) => sizes.get(b)! - sizes.get(a)!)) {
    if (excess <= (sizes.get(key) === 1 ? -GATE_CONSTANTS : 0)) break;
    spilled.add(key);
    excess -= sizes.get(key)!;
  }
  return spilled;
}

/** Spilling a scalar saves nothing if a standard gate holds the same one, so this many more are spilled. */
const GATE_CONSTANTS = 16;

/** Gives each frozen leaf its digest, and freezes the constants that pass the budget for literals. */
export function pinConstants(given: Program): Program {
  const program = declareChains(given);
  const spilled = overBudget(program);
  const scale = program.regression?.loss.premises[2];
  const frozen = new Map<string, Node>();
  const freeze = (node: Node, constant: Operation<"constant">): Node => {
    const data = dataOf(constant.values.map(Number));
    const name = node.label || "constant";
    const operation = {
      op: "frozen",
      name,
      shape: constant.shape,
      range: showRange(node.facts.range),
      sha256: data.digest(),
    } as const;
    return makeNode({ ...node, operation, data }, program.definitions);
  };
  if (spilled.size === 0 && !nodesOf(program).some(({ operation }) => operation.op === "frozen")) return program;
  return rewrite(program, (node, copy) => {
    const { operation, data } = node;
    if (operation.op === "frozen" && data) {
      return makeNode({ ...copy, operation: { ...operation, sha256: data.digest() } }, program.definitions);
    }
    if (operation.op !== "constant" || node === scale || node.facts.fault || !spilled.has(keyOf(operation)))
      return copy;
    if (!frozen.has(keyOf(operation))) frozen.set(keyOf(operation), freeze(node, operation));
    return frozen.get(keyOf(operation))!;
  });
}
