/** The table from domain, operator and opset to a lowering. */
import { refuse } from "../../../errors.js";
import { quoted } from "../../../wording.js";
import type { GraphNode, Model } from "../proto/model.js";
import { atVersion, type Lowering, type OperatorTable } from "../table.js";
import { activations } from "./activations.js";
import { arithmetic } from "./arithmetic.js";
import { casts } from "./casts.js";
import { constants } from "./constants.js";
import { control } from "./control.js";
import { dense } from "./dense.js";
import { gathers } from "./gathers.js";
import { logic } from "./logic.js";
import { orderings } from "./orderings.js";
import { reductions } from "./reductions.js";
import { scatters } from "./scatters.js";
import { sequences } from "./sequences.js";
import { shapes } from "./shapes.js";
import { slices } from "./slices.js";
import { transcendental } from "./transcendental.js";

const domains: Readonly<Record<string, readonly OperatorTable[]>> = {
  "": [
    activations,
    arithmetic,
    casts,
    constants,
    control,
    dense,
    gathers,
    logic,
    orderings,
    reductions,
    scatters,
    sequences,
    shapes,
    slices,
    transcendental,
  ],
  "ai.onnx.ml": [],
  "com.microsoft": [],
};

/** A later opset may change what an operator means. */
const LATEST_OPSETS = new Map([
  ["", 29],
  ["ai.onnx.ml", 5],
  ["com.microsoft", 1],
]);

/** By domain, then by operator. */
export const operators: ReadonlyMap<string, ReadonlyMap<string, OperatorTable[string]>> = new Map(
  Object.entries(domains).map(([domain, tables]) => [
    domain,
    new Map(tables.flatMap((table) => Object.entries(table))),
  ]),
);

export function loweringOf({ domain, op }: Pick<GraphNode, "domain" | "op">, version: number): Lowering | undefined {
  const entry = operators.get(domain)?.get(op);
  return entry && version <= LATEST_OPSETS.get(domain)! ? atVersion(entry, version) : undefined;
}

export function demandKnownOpsets({ opsets }: Model, name: string): void {
  const [version = 1, latest] = [opsets.get(""), LATEST_OPSETS.get("")!];
  if (version <= latest) return;
  const message = `${quoted(name)} uses opset ${version}, and the latest that can be read is ${latest}. Export it with an earlier one.`;
  refuse("unsupported", message, name);
}
