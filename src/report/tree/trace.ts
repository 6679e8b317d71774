/** The expanded program, with each call holding the steps that it stands for. */
import type { Proof, Step } from "../../../checker/format/index.js";
import type { LossTests } from "../../claims/tally.js";
import type { Facts } from "../../program/facts/facts.js";
import { infer, unknownOf } from "../../program/facts/infer.js";
import { interpret, operationOf } from "../../program/scope.js";
import { sizeOf } from "../../program/shape.js";
import { type Definitions, definitionOf } from "../../program/standard.js";

export interface Traced {
  step: Step;
  premises: readonly Facts[];
  results: readonly Facts[];
  inner: readonly Traced[];
}

function traceStep(step: Step, premises: readonly Facts[], definitions: Definitions): Traced {
  const inner: Traced[] = [];
  const enter = (name: string, given: readonly Facts[]): Facts[] =>
    interpret(definitionOf(name, definitions), given, tracingInto(inner, definitions));
  if (step.op === "call") return { step, premises, results: enter(step.definition, premises), inner };
  if (step.op === "fixed-point")
    enter(step.definition, [...infer(unknownOf(step.shape), [], "", definitions), ...premises]);
  return { step, premises, results: infer(operationOf(step), premises, "", definitions), inner };
}

const tracingInto =
  (steps: Traced[], definitions: Definitions) =>
  (step: Step, premises: readonly Facts[]): readonly Facts[] => {
    steps.push(traceStep(step, premises, definitions));
    return steps.at(-1)!.results;
  };

export function trace({ definitions, derivation, outputs, task }: Proof): { steps: Traced[]; loss: LossTests } {
  const steps: Traced[] = [];
  const byName = new Map(definitions.map((definition) => [definition.name, definition]));
  const judged = task.kind === "regression" ? task.loss : outputs.find(({ name }) => name === task.output)!.step;
  const [result] = interpret({ premises: [], steps: derivation, results: [judged] }, [], tracingInto(steps, byName));
  if (task.kind === "regression") return { steps, loss: { tested: result!, count: 1 } };
  const tested = task.head ? steps.find(({ step }) => step.id === judged)!.premises[0]! : result!;
  return { steps, loss: { tested, count: sizeOf(tested.shape) } };
}
