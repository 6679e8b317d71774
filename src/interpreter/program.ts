import { nodesOf, type Program } from "../program/node.js";
import { interpret, operationOf } from "../program/scope.js";
import { serialise } from "../program/serialise.js";
import type { Router, Value } from "../program/value.js";
import { applyStep, type Environment } from "./index.js";

/**
 * Evaluates a program's outputs, by writing out its steps as a certificate would and running those.
 * `given` gives the inputs, and any parameter that has no stored values.
 */
export function runProgram(program: Program, given: (name: string) => Value | undefined): Map<string, Value> {
  // An input that no output reads needs no value.
  const needed = { ...program, inputs: [] };
  const stored = new Map<string, () => Value>();
  const routers = new Map<string, Router>();
  for (const { operation, data, router, facts } of nodesOf(needed)) {
    if (!("name" in operation)) continue;
    if (data) stored.set(operation.name, () => ({ shape: facts.shape, data: data.values() }));
    if (router) routers.set(operation.name, router);
  }
  const { definitions, derivation, outputs } = serialise(needed);
  const leaf = (name: string): Value | undefined => stored.get(name)?.() ?? given(name);
  const environment: Environment = { definitions: new Map(definitions.map((d) => [d.name, d])), leaf, routers };
  const whole = { premises: [], steps: derivation, results: outputs.map(({ step }) => step) };
  const values = interpret<Value>(whole, [], (step, premises) => applyStep(operationOf(step), premises, environment));
  return new Map(outputs.map(({ name }, index) => [name, values[index]!]));
}
