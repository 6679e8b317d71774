/** With no model to compare them with, only the file itself can show that predictions are not what they are taken for. */
import { type Phrase, phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { listed, quoted } from "../../base/wording.js";
import type { Texts } from "../../data/types.js";
import { numberIn } from "../../data/words.js";
import { option } from "../../options/table.js";
import { RowFault } from "../../runtime/rows.js";
import type { Predictor } from "../example-set.js";
import { hashesOfTexts } from "../hashes.js";
import { spellingOf } from "../labels.js";
import { nameOfData } from "../names.js";
import type { Outputs, TaskRules } from "../task-rules.js";
import { classNamedBy, isLabelName, kindOfScore } from "./columns.js";
import { sumToOne } from "./forms.js";
import type { Layout } from "./layout.js";

export function demandThreshold({ reading }: Predictor, { values }: Outputs, { answer }: TaskRules): void {
  if (answer.threshold === undefined || reading.threshold !== undefined) return;
  const outside = values!.findIndex((score) => Number.isFinite(score) && (score < 0 || score > 1));
  if (outside < 0) return;
  const fault = phrase`its score, ${values![outside]!}, is no probability, so 0.5 can't be taken for the threshold. Give ${option("threshold")}, or for a number ${option("task", "regression")}`;
  throw new RowFault(outside, fault);
}

/** A pipeline's `label` and `score` are its answer and its confidence in that, whichever class it is. */
function isConfidence({ source }: Layout, { values, answers }: Outputs): boolean {
  if (!values!.every((score) => score >= 0.5 && score <= 1)) return false;
  if (!answers) return values!.length >= 10 && source.columns.some(({ name }) => /^label$/i.test(name));
  const ofSecond = values!.filter((_, row) => answers[row] === 1);
  const lowestOfSecond = ofSecond.sort()[0] ?? 1;
  return values!.some((score, row) => answers[row] === 0 && score > lowestOfSecond);
}

/** Of the first batch, for a classifier with one answer a row. */
export function demandClassScores(layout: Layout, outputs: Outputs, { classes }: TaskRules): void {
  const { source, scores, given, areNamed } = layout;
  if (!classes || !outputs.values || areNamed) return;
  const names = scores.map((index) => source.columns[index]!.name);
  const wrong = (why: Phrase): never =>
    refuse("usage", phrase`In ${nameOfData(source)}, ${listed(names.map(quoted))} ${why}.`, given);
  if (names.length > 1) {
    const areNumbered = new Set(names.map((name) => name.replace(/\d+/g, ""))).size === 1;
    const areOfOneKind = names.every((name) => kindOfScore(name) && kindOfScore(name) === kindOfScore(names[0]!));
    if (!areNumbered && !areOfOneKind && !sumToOne(outputs.values, outputs.shape.at(-1)!))
      wrong(
        `don't look like one score for each class. Keep only the scores, or name them "score_0", "score_1" and so on`,
      );
  } else if (!source.columns[scores[0]!]!.shape?.length) {
    const second = `Give the probability of ${quoted(classes[1]!)}, or a column for each class`;
    // `score_0` may just be a model's first output.
    const isOfFirst = classNamedBy(names[0]!, classes) === 0 && (classes[0] !== "0" || /^p|prob/i.test(names[0]!));
    if (isOfFirst) wrong(`is named for the first class, and one score is read as the second's. ${second}`);
    if (isConfidence(layout, outputs))
      wrong(
        `is never below 0.5, so it looks like the confidence in each row's own answer. ${second}, or only the answers, as "prediction"`,
      );
  }
}

/** A cell is held as one number: its own, or for a text a hash from this size on. */
const TEXTS_FROM = 2 ** 60;

export function cellsOf({ codes, values }: Texts): Float64Array {
  const spellings = values.map((text) => spellingOf(text ?? ""));
  const hashes = hashesOfTexts(spellings);
  const table = spellings.map((text, at) => {
    const number = text === "" ? Number.NaN : numberIn(text.replace(",", "."));
    return number ?? TEXTS_FROM + 2 ** 20 * (hashes[2 * at]! >>> 0);
  });
  return Float64Array.from(codes, (code) => table[code]!);
}

/** Compares a column that the predictions repeat with the data's own. Rows that were paired wrongly differ in it. */
export class CopiedColumn {
  /** One file may have a class's name where the other has its number. */
  private readonly numbersOfNames = new Map<number, number>();

  constructor(private readonly layout: Layout) {}

  demandSame(inData: Texts, theirs: Float64Array): void {
    const row = cellsOf(inData).findIndex((cell, at) => !this.isSame(cell, theirs[at]!));
    if (row < 0) return;
    const { source, copy } = this.layout;
    const { name } = source.columns[copy![1]]!;
    const answers = isLabelName(name) ? ` If that column holds the model's answers, name it "prediction".` : "";
    const fault = `${nameOfData(source)} has another value here.${answers} If its rows are in another order, give both files an id; and if the column means something else there, take it out`;
    throw new RowFault(row, fault, name);
  }

  private isSame(a: number, b: number): boolean {
    if (Number.isNaN(a) || Number.isNaN(b)) return true;
    const low = Math.min(a, b);
    const high = Math.max(a, b);
    // A number may have been rounded when it was saved again.
    if (high < TEXTS_FROM) return high - low <= 0.005 + 1e-5 * Math.abs(high);
    if (low >= TEXTS_FROM) return low === high;
    if (!this.numbersOfNames.has(high)) this.numbersOfNames.set(high, low);
    return this.numbersOfNames.get(high) === low;
  }
}
