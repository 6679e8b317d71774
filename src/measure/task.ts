/** Chooses the judge for a task, once the shape of the model's output is known. */
import { type Phrase, phrase } from "../../checker/base/index.js";
import type { Reading, Task } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import { listed, quoted } from "../base/wording.js";
import type { ColumnInfo } from "../data/types.js";
import { option } from "../options/table.js";
import { indices, type Shape, showShape, sizeOf } from "../program/shape.js";
import { Classification } from "./classification.js";
import type { Judge } from "./judge.js";
import { ClassLabels } from "./labels.js";
import { LOSSES, Regression } from "./regression.js";

export interface Judging {
  output: string;
  /** Absent if it is to be guessed from the output's shape. */
  kind?: Task["kind"];
  classAxis?: number;
  loss?: string;
  scale?: number;
  /** The model's own, for a binary task. It may be dear to find. */
  threshold(): number;
  /** Whether a near tie counts as wrong, as it does for a signer. */
  isCautious: boolean;
  shuffles?: boolean;
}

export interface Labelling {
  reading: Reading;
  column: ColumnInfo;
  /** The model's own. */
  classes: readonly string[] | undefined;
  notes: Phrase[];
}

function demandLabelSize({ column }: Labelling, needed: number, shape: Shape): void {
  const size = sizeOf(column.shape ?? []);
  if (size === needed) return;
  const message = phrase`The model's output has the shape ${showShape(shape)}, so a row needs ${needed} labels, and the column ${quoted(column.name)} holds ${size}. Check ${option("output")}, ${option("task")} and ${option("classAxis")}. A class is given by its name or its number, and not one-hot.`;
  refuse("usage", message, column.name);
}

function regression({ output, loss = "squared", scale = 1 }: Judging, labelling: Labelling, shape: Shape): Judge {
  const idle = (["classes", "threshold"] as const).find((name) => labelling.reading[name] !== undefined);
  if (idle) refuse("usage", phrase`${option(idle)} is for a classifier, and the task is regression.`, option(idle));
  if (!Object.hasOwn(LOSSES, loss))
    refuse("usage", `Only a standard loss can be measured: ${listed(Object.keys(LOSSES))}.`, option("loss"));
  if ((loss === "cross-entropy" || loss === "kl") && (shape.at(-1) ?? 1) === 1) {
    refuse("usage", `The ${loss} loss is of a softmax over several scores, and the model gives one.`, option("loss"));
  }
  demandLabelSize(labelling, sizeOf(shape), shape);
  return new Regression(
    { kind: "regression", output, loss, scale: String(scale) },
    sizeOf(shape),
    shape.at(-1) ?? 1,
    labelling.column.name,
  );
}

function classLabels({ reading, column, classes: own }: Labelling, count: number): ClassLabels {
  const classes = reading.classes ?? (own?.length === count ? own : undefined);
  if (classes && classes.length !== count) {
    refuse(
      "usage",
      phrase`The model has ${count} classes, and ${option("classes")} lists ${classes.length}.`,
      option("classes"),
    );
  }
  return new ClassLabels(classes ?? indices(count).map(String), classes !== undefined, column);
}

export function judgeFor(judging: Judging, labelling: Labelling, shape: Shape): Judge {
  const { output, classAxis: axis = -1, isCautious } = judging;
  const along = shape.at(axis) ?? 1;
  const kind = judging.kind ?? (along === 1 ? "binary" : "multiclass");
  if (!judging.kind)
    labelling.notes.push(
      phrase`The task is taken to be ${kind}, since ${quoted(output)} has shape ${showShape(shape)}. ${option("task")} changes that.`,
    );
  if (kind === "regression") return regression(judging, labelling, shape);

  if (kind === "multiclass" && along < 2) {
    refuse(
      "usage",
      phrase`A multiclass task needs two or more scores along axis ${axis}, and ${quoted(output)} has shape ${showShape(shape)}. Use ${option("task", "binary")} or ${option("classAxis")}.`,
      output,
    );
  }
  const count = kind === "binary" ? 1 : along;
  const given = labelling.reading.threshold;
  if (given !== undefined && count > 2)
    refuse(
      "usage",
      phrase`${option("threshold")} needs one score or two classes, and the model has ${count}.`,
      option("threshold"),
    );
  const positions = sizeOf(shape) / count;
  demandLabelSize(labelling, positions, shape);
  if (positions > 1 && labelling.reading.classes)
    refuse(
      "usage",
      phrase`With several labels a row, each is a class's number, and ${option("classes")} doesn't apply.`,
      option("classes"),
    );
  return new Classification({
    task: { kind, output, positions, ...(kind === "multiclass" && { axis }) },
    count,
    inner: kind === "binary" ? 1 : sizeOf(shape.slice(((axis + shape.length) % shape.length) + 1)),
    threshold: given === undefined ? (kind === "binary" ? judging.threshold() : undefined) : Number(given),
    isCautious,
    labels: classLabels(labelling, Math.max(count, 2)),
    column: labelling.column.name,
  });
}
