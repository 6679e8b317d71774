/** Builds the loss from the task, so that no certificate picks an easy one (docs/reference/theory.md, section 3). */

import { refuse } from "../base/rejection.js";
import type { DimensionKind, Proof, Task } from "../format/types.js";
import type { Expansion } from "./expansion.js";
import type { Facts } from "./facts.js";
import { between, isWithin, show } from "./range.js";
import { axisOf, lengthAlong, sameShape, sizeOf } from "./shape.js";

export interface Loss {
  name: string;
  scale?: string;
  kind: DimensionKind;
  /** The step that the last tests read, and how many there are. */
  tested: Facts;
  tests: bigint;
  /** A regression's label. */
  label?: Facts;
}

type Classification = Exclude<Task, { kind: "regression" }>;
type Regression = Extract<Task, { kind: "regression" }>;

/** A sigmoid is increasing. A softmax keeps the order along its own axis, which is the last, and nothing else. */
function mayDrop(task: Classification, output: Facts): boolean {
  if (task.head === "std:sigmoid") return true;
  if (task.head !== "std:softmax" && task.head !== "std:log-softmax") return false;
  return task.kind === "multiclass" && axisOf(output.shape, task.axis) === output.shape.length - 1;
}

function scoresOf(task: Classification, output: string, expansion: Expansion): Facts {
  if (task.head === undefined) return expansion.facts(output);
  if (!mayDrop(task, expansion.facts(output))) refuse(`the head "${task.head}" can't be dropped for this task`);
  const step = expansion.derivation.line(output)?.step;
  if (step?.op !== "call" || step.definition !== task.head) refuse(`the output is not a call of "${task.head}"`);
  return expansion.facts(step.premises[0]!);
}

function classification(task: Classification, output: string, expansion: Expansion): Loss {
  const tested = scoresOf(task, output, expansion);
  const tests = sizeOf(tested.shape);
  if (task.kind === "binary") return { name: "zero-one", kind: tests === 1n ? "vc" : "pseudo", tested, tests };
  const classes = lengthAlong(tested.shape, task.axis);
  if (classes < 2) refuse("there must be at least 2 classes");
  return { name: "zero-one", kind: tests === BigInt(classes) ? "graph" : "pseudo", tested, tests };
}

/** The gate's name and scale, if the loss is a standard one on exactly the output and the label. */
function standardLoss(task: Regression, output: string, expansion: Expansion): Pick<Loss, "name" | "scale"> | null {
  const line = expansion.derivation.line(task.loss);
  if (line?.step.op !== "call" || !line.callee!.gate?.loss) return null;
  const [prediction, label, scale] = line.step.premises;
  if (prediction !== output || label !== task.label) return null;
  if (!sameShape(expansion.facts(output).shape, expansion.facts(label).shape)) return null;
  // The gate has divided by the scale, so it is positive.
  const constant = expansion.derivation.line(scale!)?.step;
  if (constant?.op !== "constant" || constant.values.length !== 1) return null;
  return { name: line.callee!.name.slice("std:".length, -"-loss".length), scale: constant.values[0]! };
}

/** Reparameterising hides no input, and so no label. */
function isUpstream(label: Facts, outputs: readonly Facts[], program: readonly Facts[]): boolean {
  const reached = new Set([label]);
  for (const facts of program) if (facts.premises.some((premise) => reached.has(premise))) reached.add(facts);
  return outputs.some((output) => reached.has(output));
}

function regression(task: Regression, output: string, outputs: readonly Facts[], expansion: Expansion): Loss {
  const label = expansion.facts(task.label);
  if (label.op !== "input") refuse("the label must be an input");
  if (isUpstream(label, outputs, expansion.program)) refuse("the label must be upstream of no output");
  const tested = expansion.facts(task.loss);
  if (!isWithin(tested.range, between(0, 1))) refuse(`the loss must lie in [0, 1], not ${show(tested.range)}`);
  const standard = standardLoss(task, output, expansion);
  if (!standard) expansion.inventory.assume("loss", task.loss, "the loss is the signer's own, not a standard one");
  return { name: "custom", ...standard, kind: "pseudo", tested, tests: 1n, label };
}

export function buildLoss(proof: Proof, outputs: readonly Facts[], expansion: Expansion): Loss {
  const { task } = proof;
  const { step } = proof.outputs.find(({ name }) => name === task.output) ?? refuse(`no output is "${task.output}"`);
  if (task.kind === "regression") return regression(task, step, outputs, expansion);
  return classification(task, step, expansion);
}
