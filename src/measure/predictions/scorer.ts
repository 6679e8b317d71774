/** Outputs that were computed elsewhere. Some rows are run again here, if the model can be. */
import { Refusal } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { NumberArray, Numbers, Texts } from "../../data/types.js";
import { sizeOf } from "../../program/shape.js";
import type { Scores, Session } from "../../runtime/types.js";
import { classLabelsOf } from "../class-names.js";
import type { Columns, Predictor } from "../example-set.js";
import { randomRows, type Scorer, scoreRows } from "../scorers.js";
import type { TaskSetup } from "../task.js";
import type { Outputs } from "../task-rules.js";
import { areLinked, areProbabilities, logitsOf, probabilitiesOf, withWidth } from "./forms.js";
import { columnsAt, type Encoding, interleaved, MatchedRows } from "./match.js";
import { CopiedColumn, cellsOf, demandClassScores, demandThreshold } from "./plausible.js";
import { demandSameEffect } from "./rerun.js";

const RERUN = { first: 128, later: 8, inAll: 256 };

/** A row's scores, then any answer as the place of its class, then its cell of any copied column. */
function encodingOf(predictor: Predictor, scoreCount: number, classCount: number): Encoding {
  const { source, scores, answer, copy } = predictor.predictions!;
  const labels = answer === undefined ? undefined : classLabelsOf(predictor, classCount, source.columns[answer]);
  const texts = [answer, copy?.[1]].filter((index) => index !== undefined);
  return {
    wanted: [
      ...scores.map((index) => ({ index, kind: "numbers" }) as const),
      ...texts.map((index) => ({ index, kind: "texts" }) as const),
    ],
    width: scoreCount + texts.length,
    encode({ columns, rows }) {
      const numbers: NumberArray[] = columns.slice(0, scores.length).map((column) => (column as Numbers).values);
      if (labels) numbers.push(labels.placesOf(columns[scores.length] as Texts));
      if (copy) numbers.push(cellsOf(columns[scores.length + texts.length - 1] as Texts));
      return interleaved(numbers, rows);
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

export async function predictionScorer(
  { data, label }: Columns,
  predictor: Predictor,
  { kind, isVersion2 }: TaskSetup,
  reruns: boolean,
): Promise<Scorer> {
  const { runner, run, reading, classes } = predictor;
  const layout = predictor.predictions!;
  const { source, scores, ids } = layout;
  const scoreCount = scores.reduce((total, index) => total + sizeOf(source.columns[index]!.shape ?? []), 0);
  const classCount = (reading.classes ?? classes)?.length ?? Math.max(scoreCount, 2);
  const encoding = encodingOf(predictor, scoreCount, classCount);
  const matched = new MatchedRows(data, layout, encoding);
  const copied = new CopiedColumn(layout);
  const session = reruns ? await startedIfAble(run?.session) : undefined;
  const link = isVersion2 || (kind === "regression" && runner?.link === "softmax") ? undefined : runner?.link;
  const labelShape = data.columns[label ?? -1]?.shape ?? [];
  /** How the file's scores become the model's. The first batch settles it. */
  let form: { shape: Outputs["shape"]; isLinked: boolean } | undefined;
  let again: { rows: number[]; own: Scores } | undefined;
  let rerun = 0;
  let batches = 0;

  /** One row's scores have the model's own shape, if it is run and they fit that. */
  function shapeOf(given: Float64Array): Outputs["shape"] {
    const own = again?.own.shape;
    if (scoreCount === 0) return own ?? [1, classCount === 2 && kind !== "multiclass" ? 1 : classCount];
    if (own && sizeOf(own) === scoreCount) return own;
    const wanted = own ? sizeOf(own) : kind === "multiclass" ? 2 : kind === "binary" ? 1 : scoreCount;
    const isOfTwoClasses = kind !== "regression" && classCount === 2 && sizeOf(labelShape) === 1;
    const isOtherWidth = scoreCount + wanted === 3 && (wanted === 1 || areProbabilities(given));
    if (isOfTwoClasses && isOtherWidth) return own ?? [1, wanted];
    // A tagger's row has the scores of each position in turn.
    const listed = source.columns[scores[0]!]!.shape ?? [];
    return scores.length === 1 && listed.length > 1 ? [1, ...listed] : [1, scoreCount];
  }

  function asModelGives(given: Float64Array): Outputs {
    const shape = form?.shape ?? shapeOf(given);
    if (scoreCount === 0) return { shape };
    const values = withWidth(given, scoreCount, sizeOf(shape));
    const first = again && { given: values[again.rows[0]! * sizeOf(shape)]!, own: again.own.values[0]! };
    const width = shape.at(-1) ?? 1;
    form ??= { shape, isLinked: link !== undefined && areLinked(layout, link, { values, width, rerun: first }) };
    return { shape, values: form.isLinked ? logitsOf(values, link!) : values };
  }

  return {
    async outputsOf({ batch, inputs, ids: rowIds, copy }) {
      const { width } = encoding;
      const numbers = await matched.next(batch.rows, rowIds);
      if (copy && !session) copied.demandSame(copy, columnsAt(numbers, width, width - 1, 1));
      const count = session ? Math.min(rerun === 0 ? RERUN.first : RERUN.later, RERUN.inAll - rerun, batch.rows) : 0;
      const rows = count > 0 ? randomRows(batch.rows, count).sort((a, b) => a - b) : [];
      again = count > 0 ? { rows, own: await scoreRows(session!, inputs, rows) } : undefined;
      rerun += count;
      const outputs = asModelGives(columnsAt(numbers, width, 0, scoreCount));
      form ??= { shape: outputs.shape, isLinked: false };
      if (layout.answer !== undefined) outputs.answers = new Int32Array(columnsAt(numbers, width, scoreCount, 1));
      return outputs;
    },
    async confirm({ batch }, outputs, rules, labels) {
      const asSaved = (logits: NumberArray): NumberArray =>
        form!.isLinked ? probabilitiesOf(logits, link!, outputs.shape.at(-1) ?? 1) : logits;
      if (again) demandSameEffect({ ...again, given: outputs, asSaved, labels, rules, batch, option: layout.given });
      if (!runner) demandThreshold(predictor, outputs, rules);
      if (!session && batches++ === 0) demandClassScores(layout, outputs, rules);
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
