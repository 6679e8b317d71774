/** Chooses the rules for a task, once the shape of the model's output is known. */
import { type Phrase, phrase } from "../../checker/base/index.js";
import type { Answer, Task } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import { listed, quoted } from "../base/wording.js";
import type { ColumnInfo } from "../data/types.js";
import { option } from "../options/table.js";
import { type Shape, showShape, sizeOf } from "../program/shape.js";
import { classLabelsOf } from "./class-names.js";
import { Classifier } from "./classifier.js";
import type { Predictor } from "./example-set.js";
import { LOSSES, Regression } from "./regression.js";
import { logit, MARGIN, type Outputs, type TaskRules } from "./task-rules.js";

/** What is known of the task before any row is run. */
export interface TaskSetup {
  /** Absent if it is to be guessed from the output's shape. */
  kind?: Task["kind"];
  classAxis?: number;
  loss?: string;
  scale?: number;
  /** The model's own, for a binary task. Computed lazily, because it may import the model. */
  threshold(): number;
  /** Whether a near tie counts as wrong, as it does on a training set. */
  hasMargin?: boolean;
  /** Set to count as a version 2 certificate means it: thresholds and losses are on the raw output. */
  isVersion2?: boolean;
}

interface Situation {
  setup: TaskSetup;
  predictor: Predictor;
  /** The label's, if there is one. */
  column: ColumnInfo | undefined;
  output: string;
}

/** A booster runs in our own code, where only `exp` may differ between machines. */
const BOOSTER_TOLERANCE = 1e-7;

function demandLabelSize({ column }: Situation, allowed: readonly number[], shape: Shape): void {
  const size = sizeOf(column?.shape ?? []);
  if (!column || allowed.includes(size)) return;
  const message = phrase`The model's output has the shape ${showShape(shape)}, so a row needs ${allowed[0]!} labels, and the column ${quoted(column.name)} holds ${size}. Check ${option("output")}, ${option("task")} and ${option("classAxis")}.`;
  refuse("usage", message, column.name);
}

function answerOf({ setup, predictor: { runner } }: Situation, link: Answer["link"]): Answer {
  return {
    from: "scores",
    ...(runner && { output: runner.output }),
    ...(link && runner?.link === link && !setup.isVersion2 && { link }),
  };
}

function regression(situation: Situation, shape: Shape): TaskRules {
  const { setup, predictor, column, output } = situation;
  const { loss = "squared", scale = 1 } = setup;
  const idle = (["classes", "threshold"] as const).find((name) => predictor.reading[name] !== undefined);
  if (idle) refuse("usage", phrase`${option(idle)} is for a classifier, and the task is regression.`, option(idle));
  if (!Object.hasOwn(LOSSES, loss))
    refuse("usage", `Only a standard loss can be measured: ${listed(Object.keys(LOSSES))}.`, option("loss"));
  const isOfSoftmax = loss === "cross-entropy" || loss === "kl";
  const length = shape.at(-1) ?? 1;
  if (isOfSoftmax && length === 1)
    refuse("usage", `The ${loss} loss is of a softmax over several scores, and the model gives one.`, option("loss"));
  const width = sizeOf(shape);
  demandLabelSize(situation, width === 2 && !isOfSoftmax ? [2, 1] : [width], shape);
  return new Regression({
    task: { kind: "regression", output, loss, scale: String(scale) },
    answer: answerOf(situation, isOfSoftmax ? undefined : "sigmoid"),
    width,
    length,
    isInterval: width === 2 && sizeOf(column?.shape ?? []) === 1,
    column: column?.name ?? "",
  });
}

/** A threshold of 0 or 1 on a probability is infinite on its logit, and a certificate holds only finite numbers. */
const finite = (value: number): number => Math.max(-Number.MAX_VALUE, Math.min(value, Number.MAX_VALUE));

function ownThreshold({ setup, predictor: { runner } }: Situation, { link }: Answer): number {
  if (!runner || link) return 0.5;
  return (setup.isVersion2 ? runner.threshold.inVersion2 : undefined) ?? setup.threshold();
}

/** The model's own label, where it gives one, is the answer unless a threshold is given. */
function classifierAnswer(situation: Situation, count: number, { values, answers }: Outputs, isEach: boolean): Answer {
  const { runner, reading, predictions } = situation.predictor;
  const plain = answerOf(situation, count === 1 ? "sigmoid" : "softmax");
  const given = reading.threshold;
  if (given === undefined && answers && isEach)
    return predictions ? { ...plain, from: "answers" } : { ...plain, from: "label", output: runner!.labelOutput };
  if (given === undefined && count > 1) return plain;
  const wrong = (why: string): never => refuse("usage", phrase`${option("threshold")} ${why}.`, option("threshold"));
  if (!values || runner?.givesOnlyAnswers) wrong("needs scores, and there are only answers");
  if (count > 2) wrong(`needs one score or two classes, and the model has ${count}`);
  const threshold = Number(given ?? ownThreshold(situation, plain));
  if (plain.link && !(threshold > 0 && threshold < 1))
    wrong(`is on the probability that the model's pipeline gives, so it lies between 0 and 1, and is ${threshold}`);
  const converted = plain.link ? logit(threshold) : runner?.programThreshold?.(threshold);
  return {
    ...plain,
    threshold: String(threshold),
    ...(converted !== undefined && count === 1 && { programThreshold: String(finite(converted)) }),
  };
}

function classifier(situation: Situation, kind: "binary" | "multiclass", first: Outputs, rows: number): TaskRules {
  const { setup, predictor, column, output } = situation;
  const { classAxis: axis = -1, hasMargin = false, isVersion2 = false } = setup;
  const { shape } = first;
  const count = kind === "binary" ? 1 : (shape.at(axis) ?? 1);
  if (kind === "multiclass" && count < 2) {
    const message = phrase`A multiclass task needs two or more scores along axis ${axis}, and ${quoted(output)} has shape ${showShape(shape)}. Use ${option("task", "binary")} or ${option("classAxis")}.`;
    refuse("usage", message, output);
  }
  const positions = sizeOf(shape) / count;
  const inner = kind === "binary" ? 1 : sizeOf(shape.slice(((axis + shape.length) % shape.length) + 1));
  const classCount = Math.max(count, 2);
  const mayBeOneHot = inner === 1 && (count > 1 || positions === 1);
  demandLabelSize(situation, mayBeOneHot ? [positions, positions * classCount] : [positions], shape);
  if (positions > 1 && predictor.reading.classes) {
    const message = phrase`With several labels a row, each is a class's number, and ${option("classes")} doesn't apply.`;
    refuse("usage", message, option("classes"));
  }
  const answer = classifierAnswer(situation, count, first, first.answers?.length === rows * positions);
  return new Classifier({
    task: { kind, output, positions, ...(kind === "multiclass" && { axis }) },
    answer,
    ownThreshold: count === 1 && answer.threshold === undefined ? ownThreshold(situation, answer) : undefined,
    hasGivenThreshold: predictor.reading.threshold !== undefined,
    count,
    inner,
    labels: classLabelsOf(predictor, classCount, column, isVersion2),
    column: column?.name ?? "",
    hasMargin,
    tolerance: predictor.runner?.isBooster && !predictor.predictions && !isVersion2 ? BOOSTER_TOLERANCE : MARGIN,
    takesInfinities: isVersion2,
  });
}

/** `first` holds the outputs for the first `rows` rows. A guess is told in `notes`. */
export function rulesFor(
  setup: TaskSetup,
  predictor: Predictor,
  column: ColumnInfo | undefined,
  { first, rows }: { first: Outputs; rows: number },
  notes: Phrase[] = [],
): TaskRules {
  const situation = {
    setup,
    predictor,
    column,
    output: predictor.runner?.output ?? predictor.reading.output ?? "predictions",
  };
  const along = first.shape.at(setup.classAxis ?? -1) ?? 1;
  const kind = setup.kind ?? (along === 1 ? "binary" : "multiclass");
  if (!setup.kind) {
    const shape = showShape(first.shape);
    notes.push(
      phrase`The task is taken to be ${kind}, since ${quoted(situation.output)} has shape ${shape}. ${option("task")} changes that.`,
    );
  }
  return kind === "regression" ? regression(situation, first.shape) : classifier(situation, kind, first, rows);
}
