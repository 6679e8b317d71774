import type { Operation, Proof } from "../../../checker/format/index.js";
import { resultShape } from "../result-shape.js";
import { interpret, operationOf } from "../scope.js";
import { type Shape, sizeOf } from "../shape.js";
import { type Definitions, definitionOf } from "../standard.js";
import { type Facts, highestDegree, type Outcome } from "./facts.js";
import { type Primitive, rules } from "./rules.js";

type AnyRule = (step: Operation, premises: readonly Facts[], size: number) => Outcome;

let serial = 0;

/** Applies one closure rule, and then the two general clauses: degree 0 is free, and finite is semi-algebraic. */
function inferPrimitive(operation: Operation<Primitive>, premises: readonly Facts[], site: string): Facts {
  const shape = resultShape(
    operation,
    premises.map((premise) => premise.shape),
  );
  const outcome = (rules[operation.op] as AnyRule)(operation, premises, sizeOf(shape));
  const { op } = operation;
  const isGeneral = premises.length > 0 && op !== "reparameterise";
  const isFree = isGeneral && premises.every((premise) => premise.degree === 0n);
  const allFinite = isGeneral && premises.every((premise) => premise.finite);
  const cost = isFree ? {} : (outcome.cost ?? {});
  const given = highestDegree(premises);
  // An unknown degree passes even through a step whose own is fixed, such as exp, unless that is 0.
  const staysUnknown = isGeneral && given === null && outcome.degree !== 0n;
  const degree = outcome.degree === undefined || staysUnknown ? given : outcome.degree;
  const below = isGeneral ? premises.reduce((level, premise) => Math.max(level, premise.level), 0) : 0;
  return {
    serial: serial++,
    operation: outcome.witness ? { ...operation, ...outcome.witness } : operation,
    premises,
    site,
    shape,
    range: outcome.range,
    finite: allFinite || outcome.finite === true,
    readsInput: op === "input" || premises.some((premise) => premise.readsInput),
    readsParameter: op === "parameter" || op === "route" || premises.some((premise) => premise.readsParameter),
    structure: premises.reduce((union, premise) => union | premise.structure, allFinite ? 0 : (outcome.adds ?? 0)),
    degree: isFree ? 0n : degree,
    level: below + (cost.tests || op === "route" ? 1 : 0),
    cost,
    fault: outcome.fault,
  };
}

/** Inside F, a fixed point's z has the facts of a real input. */
export const unknownOf = (shape: Shape): Operation<"input"> => ({ op: "input", name: "z", type: "float64", shape });

function inferFixedPoint(
  operation: Operation<"fixed-point">,
  premises: readonly Facts[],
  site: string,
  definitions: Definitions,
): Facts {
  const z = inferPrimitive(unknownOf(operation.shape), [], site);
  const body = infer({ op: "call", definition: operation.definition }, [z, ...premises], site, definitions)[0]!;
  return {
    ...z,
    serial: serial++,
    operation,
    premises,
    body,
    range: body.range,
    readsParameter: premises.some((premise) => premise.readsParameter),
    structure: premises.reduce((union, premise) => union | premise.structure, body.structure),
    degree: highestDegree(premises) === 0n ? 0n : null,
    level: premises.reduce((level, premise) => Math.max(level, premise.level), 0),
  };
}

/** The facts of a step's results. A failed side condition is recorded as a fault, so that all can be reported. */
export function infer(
  operation: Operation,
  premises: readonly Facts[],
  site: string,
  definitions: Definitions,
): Facts[] {
  if (operation.op === "fixed-point") return [inferFixedPoint(operation, premises, site, definitions)];
  if (operation.op !== "call") return [inferPrimitive(operation, premises, site)];
  return interpret(definitionOf(operation.definition, definitions), premises, (step, inner) =>
    infer(operationOf(step), inner, site, definitions),
  );
}

/** The expanded program behind the given top-level references. Each step's site is its top-level label, or else id. */
export function expand(proof: Pick<Proof, "definitions" | "derivation">, results: readonly string[]): Facts[] {
  const definitions = new Map(proof.definitions.map((definition) => [definition.name, definition]));
  return interpret<Facts>({ premises: [], steps: proof.derivation, results }, [], (step, premises) =>
    infer(operationOf(step), premises, step.label ?? step.id, definitions),
  );
}
