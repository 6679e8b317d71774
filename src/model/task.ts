/** Chooses the output to judge and the loss to judge it by, from the user's options and then the file's own word. */

import { type Phrase, phrase } from "../../checker/base/index.js";
import type { StatedTask, Task } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import { listed, quoted, suggestion } from "../base/wording.js";
import type { TASK, Values } from "../options/table.js";
import { option } from "../options/table.js";
import { isWithin } from "../program/facts/range.js";
import { type Node, nodesOf, type Program } from "../program/node.js";
import { showShape } from "../program/shape.js";
import { STANDARD_LOSSES } from "../program/standard.js";
import type { Tensor } from "../program/tensor.js";
import type { LoadedModel, Output } from "./importer.js";

export type TaskChoice = Values<typeof TASK>;

/** A task without the references that only a written derivation has. */
export type PlannedTask = Exclude<Task, { kind: "regression" }> | { kind: "regression"; output: string };

export interface TaskPlan {
  program: Program;
  task: PlannedTask;
  /** Set where neither the user nor the file gave the task: why it was taken to be this one. It is among the notes too. */
  guess?: Phrase;
  notes: Phrase[];
}

function chooseOutput({ outputs, declared }: LoadedModel, wanted: string | undefined, notes: Phrase[]): Output {
  const names = outputs.map(({ name }) => name);
  const name = wanted ?? declared?.output;
  if (name !== undefined) {
    const message = `The model has no output ${quoted(name)}. It has ${listed(names.map(quoted))}.${suggestion(name, names)}`;
    return outputs.find((output) => output.name === name) ?? refuse("usage", message, option("output"));
  }
  const merit = ({ floating, tensor, scores }: Output): number =>
    4 * Number(floating) + 2 * Number(tensor.facts.readsParameter) + Number(scores === true);
  const chosen =
    outputs.toSorted((a, b) => merit(b) - merit(a))[0] ?? refuse("unreadable", "The model has no outputs.");
  if (outputs.length > 1)
    notes.push(
      phrase`Of ${outputs.length} outputs, ${quoted(chosen.name)} is the one judged. ${option("output")} changes that.`,
    );
  return chosen;
}

/** What the user's options say of the task, if anything. */
export function givenKind(choice: TaskChoice): Task["kind"] | undefined {
  const wantsRegression = (choice.loss !== undefined && choice.loss !== "zero-one") || choice.scale !== undefined;
  const given =
    choice.task ?? (wantsRegression ? "regression" : choice.classAxis === undefined ? undefined : "multiclass");
  if (given !== undefined && given !== "regression" && wantsRegression) {
    refuse(
      "usage",
      phrase`A ${given} task has the zero-one loss. ${option("loss")} and ${option("scale")} go with ${option("task", "regression")}.`,
      option("loss"),
    );
  }
  if (given !== undefined && given !== "multiclass" && choice.classAxis !== undefined) {
    refuse("usage", phrase`${option("classAxis")} goes with ${option("task", "multiclass")}.`, option("classAxis"));
  }
  return given;
}

function chooseKind(
  model: LoadedModel,
  choice: TaskChoice,
  { name, tensor }: Output,
): { kind: Task["kind"]; guess?: Phrase } {
  const given = givenKind(choice);
  if (given !== undefined) return { kind: given };
  const classes = tensor.shape.at(model.declared?.classAxis ?? -1) ?? 1;
  const declared = model.declared?.task;
  if (declared !== undefined && model.declared?.hasNoTask) {
    const guess = phrase`The model gives vectors, and has no task of its own. The task is taken to be ${declared} on ${quoted(name)}. ${option("task")} and ${option("loss")} change that.`;
    return { kind: declared, guess };
  }
  // What the file says of its own output need not fit another that the user picked.
  if (declared !== undefined && !(declared === "multiclass" && classes === 1)) return { kind: declared };
  const kind = classes === 1 ? "binary" : "multiclass";
  const wayOut =
    tensor.rank > 2 ? phrase`${option("task")} and ${option("classAxis")} change` : phrase`${option("task")} changes`;
  const guess = phrase`The task is taken to be ${kind}, since ${quoted(name)} has shape ${showShape(tensor.shape)}. ${wayOut} that.`;
  return { kind, guess };
}

/** The standard gate that the output ends in, if it is one of those named. */
function headOf({ operation, frame }: Node, droppable: readonly string[]): { head?: string } {
  return !frame && operation.op === "call" && droppable.includes(operation.definition)
    ? { head: operation.definition }
    : {};
}

function binary({ name, tensor }: Output, declared: number | undefined): PlannedTask {
  const threshold = declared ?? (isWithin(tensor.range, 0, 1) ? 0.5 : 0);
  return { kind: "binary", output: name, threshold: String(threshold), ...headOf(tensor.node, ["std:sigmoid"]) };
}

function multiclass({ name, tensor }: Output, axis: number): PlannedTask {
  if ((tensor.shape.at(axis) ?? 1) < 2) {
    const message = phrase`A multiclass task needs two or more scores along axis ${axis}, and ${quoted(name)} has shape ${showShape(tensor.shape)}. Use ${option("task", "binary")}, ${option("task", "regression")} or ${option("classAxis")}.`;
    refuse("usage", message, name);
  }
  const isLast = axis === -1 || axis === tensor.rank - 1;
  const droppable = isLast ? ["std:sigmoid", "std:softmax", "std:log-softmax"] : ["std:sigmoid"];
  return { kind: "multiclass", output: name, axis, ...headOf(tensor.node, droppable) };
}

function labelFor(program: Program, output: Tensor): Tensor {
  const taken = new Set(nodesOf(program).map(({ operation }) => ("name" in operation ? operation.name : "")));
  let name = "label";
  while (taken.has(name)) name += "'";
  return output.builder.emit({ op: "input", name, type: "float64", shape: output.shape }, []);
}

function lossOf(
  { declared }: LoadedModel,
  choice: TaskChoice,
  notes: Phrase[],
): (output: Tensor, label: Tensor) => Tensor {
  const name = choice.loss ?? declared?.loss ?? "squared";
  const own = declared?.losses?.get(name);
  if (own && choice.scale !== undefined)
    refuse(
      "usage",
      phrase`${option("scale")} is for the standard losses, and ${quoted(name)} is the file's own.`,
      option("scale"),
    );
  if (own) return own;
  if (!STANDARD_LOSSES.includes(name)) {
    const known = [...STANDARD_LOSSES, ...(declared?.losses?.keys() ?? [])];
    refuse(
      "usage",
      `There is no regression loss ${quoted(name)}. The losses are ${listed(known)}.${suggestion(name, known)}`,
      option("loss"),
    );
  }
  const scale = choice.scale ?? declared?.scale;
  if (scale === undefined)
    notes.push(
      phrase`The ${name} loss is clipped to 1 at an error of 1. ${option("loss")} and ${option("scale")} change that.`,
    );
  return (output, label) => output.gate(`${name}-loss`, label, scale ?? 1);
}

function regression(model: LoadedModel, choice: TaskChoice, { name, tensor }: Output, notes: Phrase[]): Program {
  const build = lossOf(model, choice, notes);
  return tensor.builder.labelled("loss", () => {
    // The standard losses work along a last axis.
    const output = tensor.rank === 0 ? tensor.reshape([1]) : tensor;
    const label = labelFor(model.program, output);
    const outputs = model.program.outputs.map((other) => (other.name === name ? { name, node: output.node } : other));
    return { ...model.program, outputs, regression: { label: label.node, loss: build(output, label).node } };
  });
}

export function planTask(model: LoadedModel, choice: TaskChoice): TaskPlan {
  const notes: Phrase[] = [];
  const output = chooseOutput(model, choice.output, notes);
  const { kind, guess } = chooseKind(model, choice, output);
  if (guess) notes.push(guess);
  if (kind === "regression")
    return { program: regression(model, choice, output, notes), task: { kind, output: output.name }, guess, notes };
  const { threshold, classAxis = -1 } = model.declared ?? {};
  const task = kind === "binary" ? binary(output, threshold) : multiclass(output, choice.classAxis ?? classAxis);
  return { program: model.program, task, guess, notes };
}

/** The options that choose a certificate's task again. `judged` is what the checker found of its loss. */
export function taskChoiceOf(task: Task | StatedTask, judged: { loss: string | null; scale?: string }): TaskChoice {
  if (task.kind === "graded") return {};
  if (task.kind !== "regression")
    return { task: task.kind, classAxis: task.kind === "multiclass" ? task.axis : undefined };
  return { task: task.kind, loss: judged.loss!, scale: judged.scale === undefined ? undefined : Number(judged.scale) };
}
