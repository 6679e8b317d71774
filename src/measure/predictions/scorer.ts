/** Outputs that were computed elsewhere. Some rows are run again here, if the model can be. */
import { phrase } from "../../../checker/base/index.js";
import { Refusal, refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { Numbers, Texts } from "../../data/types.js";
import { option } from "../../options/table.js";
import { sizeOf } from "../../program/shape.js";
import { RowFault } from "../../runtime/rows.js";
import type { Scores, Session } from "../../runtime/types.js";
import { classLabelsOf } from "../class-names.js";
import type { Columns, Predictor } from "../example-set.js";
import { randomRows, type Scorer, scoreRows } from "../scorers.js";
import type { TaskSetup } from "../task.js";
import type { Outputs, TaskRules } from "../task-rules.js";
import { columnsAt, type Encoding, interleaved, MatchedRows } from "./match.js";
import { demandSameEffect } from "./rerun.js";

const RERUN = { first: 128, later: 8, inAll: 256 };

/** A row's scores, and then any answer as the place of its class. */
function encodingOf(predictor: Predictor, scoreCount: number, classCount: number): Encoding {
  const { source, scores, answer } = predictor.predictions!;
  const labels = answer === undefined ? undefined : classLabelsOf(predictor, classCount, source.columns[answer]);
  return {
    wanted: [
      ...scores.map((index) => ({ index, kind: "numbers" }) as const),
      ...(answer === undefined ? [] : [{ index: answer, kind: "texts" } as const]),
    ],
    width: scoreCount + (labels ? 1 : 0),
    encode({ columns, rows }) {
      const numbers = columns.slice(0, scores.length).map((column) => (column as Numbers).values);
      return interleaved(labels ? [...numbers, labels.placesOf(columns[scores.length] as Texts)] : numbers, rows);
    },
  };
}

async function startedIfAble(session: Session | undefined): Promise<Session | undefined> {
  try {
    await session?.start();
    return session;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** With no model at hand, only the scores' range can show that they are not what they are taken for. */
function demandPlausible(
  { runner, reading }: Predictor,
  { values }: Outputs,
  { answer }: TaskRules,
  isFirst: boolean,
): void {
  const outside = values?.findIndex((score) => score < 0 || score > 1) ?? -1;
  if (!runner && answer.threshold !== undefined && reading.threshold === undefined && outside >= 0) {
    const fault = phrase`its score, ${values![outside]!}, is no probability, so 0.5 can't be taken for the threshold. Give ${option("threshold")}, or for a number ${option("task", "regression")}`;
    throw new RowFault(outside, fault);
  }
  if (answer.link && values && isFirst && outside < 0) {
    const message = phrase`The predictions look like probabilities, and this model's output is taken before its ${answer.link}. Give its logits, or add ${option("evidenceOnly", true)} to take the scores as they are.`;
    refuse("usage", message, option("predictions"));
  }
}

export async function predictionScorer(
  { data, label }: Columns,
  predictor: Predictor,
  { kind }: TaskSetup,
  reruns: boolean,
): Promise<Scorer> {
  const { runner, run, reading, classes } = predictor;
  const layout = predictor.predictions!;
  const { source, scores, ids } = layout;
  const scoreCount = scores.reduce((total, index) => total + sizeOf(source.columns[index]!.shape ?? []), 0);
  const classCount = (reading.classes ?? classes)?.length ?? Math.max(scoreCount, 2);
  const encoding = encodingOf(predictor, scoreCount, classCount);
  const matched = new MatchedRows(data, layout, encoding);
  const session = reruns ? await startedIfAble(run?.session) : undefined;
  // `predict_proba` gives both classes' probabilities, and a binary task reads the second.
  const hasOneLabel = label === undefined || sizeOf(data.columns[label]!.shape ?? []) === 1;
  const skipped = kind === "binary" && scoreCount === 2 && hasOneLabel ? 1 : 0;
  const widthOfAnswers = classCount === 2 && kind !== "multiclass" ? 1 : classCount;
  let shape: Outputs["shape"] = [1, scoreCount === 0 ? widthOfAnswers : scoreCount - skipped];
  let again: { rows: number[]; own: Scores } | undefined;
  let rerun = 0;
  let batches = 0;

  return {
    async outputsOf({ batch, inputs, ids: rowIds }) {
      const numbers = await matched.next(batch.rows, rowIds);
      const count = session ? Math.min(rerun === 0 ? RERUN.first : RERUN.later, RERUN.inAll - rerun, batch.rows) : 0;
      const rows = count > 0 ? randomRows(batch.rows, count).sort((a, b) => a - b) : [];
      again = count > 0 ? { rows, own: await scoreRows(session!, inputs, rows) } : undefined;
      rerun += count;
      if (again && (scoreCount === 0 || sizeOf(again.own.shape) === sizeOf(shape))) shape = again.own.shape;
      const { width } = encoding;
      return {
        shape,
        values: scoreCount > 0 ? columnsAt(numbers, width, skipped, scoreCount - skipped) : undefined,
        answers: width > scoreCount ? new Int32Array(columnsAt(numbers, width, scoreCount, 1)) : undefined,
      };
    },
    async confirm({ batch }, outputs, rules, labels) {
      if (again) demandSameEffect({ ...again, given: outputs, labels, rules, batch, option: layout.given });
      else if (!session) demandPlausible(predictor, outputs, rules, batches++ === 0);
    },
    async finish() {
      await matched.demandAllTaken();
      const how = ids ? `by ${quoted(source.columns[ids[1]]!.name)}` : "by their order, as the files share no id";
      const whyNot = run ? "the model can't be run on this machine" : "the data doesn't hold the model's inputs";
      const isSkipped = runner !== undefined && reruns && !session;
      return {
        rerun,
        notes: [
          `The predictions were matched to the rows ${how}.`,
          ...(isSkipped ? [`No row was run again, since ${whyNot}.`] : []),
        ],
      };
    },
    close: () => matched.close(),
  };
}
