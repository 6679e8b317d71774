/** Tells which columns of a file of predictions hold its ids, its scores and its answers. */
import { type Mention, phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { grouped, listed, quoted } from "../../base/wording.js";
import type { Dataset, Texts } from "../../data/types.js";
import { numberIn } from "../../data/words.js";
import { option } from "../../options/table.js";
import { spellingOf } from "../labels.js";
import { columnsIn, findColumn, nameOfData } from "../names.js";
import { isIdentifier } from "../units.js";

export interface Layout {
  source: Dataset;
  /** The option that gave it. */
  given: Mention;
  /** The column that names each row, by its place in the data and in the predictions. */
  ids?: readonly [inData: number, own: number];
  /** In the order of the classes. */
  scores: readonly number[];
  answer?: number;
  /** Set where the answers or the columns' names tell the classes, and nothing else did. */
  classes?: readonly string[];
}

/** What is known of the data that the predictions are for. */
interface Rows {
  data: Dataset;
  label?: number;
  unit?: number;
  isScored: boolean;
}

interface Known {
  given: Mention;
  isRegression: boolean;
  classes?: readonly string[];
  reading: { threshold?: string };
}

const ROW_NUMBER = /^(idx|index|key|row|row_?(id|number))$/i;
const SCORE = /score|prob|logit|margin/i;
const ANSWER = /^(y[_ ]?)?(pred(iction|icted)?|hat|answer)s?([_ ]?(label|class))?$/i;
const MOST_CLASSES = 4096;

function idColumns({ data, label, unit }: Rows, source: Dataset, given: Mention): Layout["ids"] {
  if (data.log && source.log) return [data.log.key, source.log.key];
  const shared = source.columns.flatMap(({ name }, own): [number, number][] => {
    const inData = findColumn(data, name);
    return inData === undefined || inData === label ? [] : [[inData, own]];
  });
  const nameOf = ([, own]: [number, number]): string => source.columns[own]!.name;
  const ids = shared.filter((pair) => isIdentifier(nameOf(pair)) || ROW_NUMBER.test(nameOf(pair)));
  const best = ids.find((pair) => nameOf(pair).toLowerCase() === "id") ?? ids.find(([at]) => at !== unit) ?? ids[0];
  if (!best && (data.log ?? source.log)) {
    const message = phrase`${nameOfData(source)} and ${nameOfData(data)} share no id, so their rows can't be paired. A log holds its own questions: give it as the data.`;
    refuse("usage", message, given);
  }
  const [only, second] = shared;
  return best ?? (only && !second && !SCORE.test(nameOf(only)) && !ANSWER.test(nameOf(only)) ? only : undefined);
}

/** A column's distinct values. Undefined if it holds a fraction, or more values than there could be classes. */
export async function labelsIn(data: Dataset, index: number): Promise<string[] | undefined> {
  const found = new Map<string, string>();
  for await (const { columns } of data.batches([{ index, kind: "texts" }])) {
    for (const text of (columns[0] as Texts).values) {
      if (text === null) continue;
      const spelling = spellingOf(text);
      if (/^[-+]?\d*[.,]\d+(e[-+]?\d+)?$|^[-+]?\d+e-\d+$/.test(spelling) || found.size > MOST_CLASSES) return undefined;
      if (!found.has(spelling)) found.set(spelling, /^-?\d+[.,]0+$/.test(text) ? spelling : text);
    }
  }
  const byValue = (a: string, b: string): number => Number(spellingOf(a)) - Number(spellingOf(b)) || (a < b ? -1 : 1);
  return [...found.values()].sort(byValue);
}

async function dataClasses({ data, label }: Rows): Promise<readonly string[] | undefined> {
  const column = label === undefined ? undefined : data.columns[label]!;
  return column && !column.shape?.length ? labelsIn(data, label!) : undefined;
}

/** One that is named like an answer, or is the only column, and holds labels. With a threshold, numbers are scores. */
async function answerColumn(
  source: Dataset,
  own: readonly number[],
  known: Known,
): Promise<[number, string[]] | undefined> {
  const { columns } = source;
  const plain = own.filter((index) => !columns[index]!.shape?.length && !SCORE.test(columns[index]!.name));
  const index = plain.find((each) => ANSWER.test(columns[each]!.name)) ?? (own.length === 1 ? plain[0] : undefined);
  const labels = index === undefined || known.isRegression ? undefined : await labelsIn(source, index);
  const areScores = known.reading.threshold !== undefined && own.length === 1;
  if (!labels || (areScores && labels.every((text) => numberIn(text) !== undefined))) return undefined;
  return [index!, labels];
}

/** Where nothing names the classes, they are all that the labels and the answers hold. */
async function classesOfAnswers(rows: Rows, source: Dataset, answers: readonly string[]): Promise<readonly string[]> {
  const labels = rows.label === undefined ? answers : await dataClasses(rows);
  if (!labels) {
    const message = phrase`The labels in ${nameOfData(rows.data)} are not up to ${grouped(MOST_CLASSES)} classes. If the model predicts a number, add ${option("task", "regression")}; else list them with ${option("classes")}.`;
    refuse("usage", message, option("task"));
  }
  const spellings = new Set(labels.map(spellingOf));
  const others = answers.filter((answer) => !spellings.has(spellingOf(answer)));
  if (others.length === answers.length) {
    const message = phrase`${nameOfData(source)} answers ${listed(answers.map(quoted))}, and the labels are ${listed(labels.map(quoted))}. Spell the answers as the labels are spelled.`;
    refuse("usage", message, option("predictions"));
  }
  if (labels.length + others.length > 1) return [...labels, ...others];
  if (/^[01]$/.test(spellingOf(labels[0]!))) return ["0", "1"];
  return refuse("usage", phrase`The rows hold only one class. List all with ${option("classes")}.`, option("classes"));
}

/** The column that ends in each class's name, if every class has just one. */
function byClassName(
  { columns }: Dataset,
  own: readonly number[],
  classes: readonly string[] = [],
): number[] | undefined {
  const isNamed = (index: number, name: string): boolean =>
    `_${columns[index]!.name}`.toLowerCase().endsWith(`_${name}`.toLowerCase());
  const found = classes.map((name) => own.filter((index) => isNamed(index, name)));
  return found.length > 1 && found.every(({ length }) => length === 1) ? found.flat() : undefined;
}

/** Where some columns are named as scores, only those. */
function scoreColumns(source: Dataset, own: readonly number[], hasAnswers: boolean, given: Mention): number[] {
  const { columns } = source;
  const named = own.filter((index) => SCORE.test(columns[index]!.name));
  const chosen = named.length > 0 || hasAnswers ? named : [...own];
  const hasList = chosen.some((index) => columns[index]!.shape);
  if (chosen.length === 0 ? hasAnswers : !hasList || chosen.length === 1) return chosen;
  const cause =
    chosen.length === 0
      ? "has no column of scores or answers that the data doesn't have too"
      : `has several columns that could hold all the scores, ${listed(chosen.map((index) => quoted(columns[index]!.name)))}`;
  const needs = 'It needs one list of scores, a column for each, or answers in a column named "prediction".';
  return refuse("usage", `${nameOfData(source)} ${cause}. ${columnsIn(source)} ${needs}`, given);
}

export async function layoutOf(rows: Rows, source: Dataset, known: Known): Promise<Layout> {
  const { data } = rows;
  const { given } = known;
  const ids = idColumns(rows, source, given);
  if (!rows.isScored) return { source, given, ids, scores: [] };
  const { columns } = source;
  const unshared = columns.flatMap(({ name, isIndex }, at) =>
    isIndex || findColumn(data, name) !== undefined ? [] : [at],
  );
  // A column that the data has too is a copy, as of the label, unless the data holds its own predictions.
  const isOutput = (name: string): boolean =>
    (SCORE.test(name) || ANSWER.test(name)) && findColumn(data, name) !== rows.label;
  const own = unshared.length > 0 ? unshared : columns.flatMap(({ name }, at) => (isOutput(name) ? [at] : []));
  const stray = own.find((index) => isIdentifier(columns[index]!.name) || ROW_NUMBER.test(columns[index]!.name));
  if (stray !== undefined) {
    const message = `${nameOfData(source)} has the id ${quoted(columns[stray]!.name)}, and ${nameOfData(data)} has no such column. Add it there, or take it out to match rows by their order.`;
    refuse("usage", message, given);
  }
  const [answer, answers] = (await answerColumn(source, own, known)) ?? [];
  const numeric = own.filter((index) => index !== answer && (columns[index]!.kind ?? "numbers") === "numbers");
  const mayNameClasses = !known.classes && !known.isRegression && numeric.length > 1;
  const classes = known.classes ?? (mayNameClasses ? await dataClasses(rows) : undefined);
  const named = byClassName(source, numeric, classes);
  // A class that no row is labelled with would be left out, and with it any row's best score.
  if (named && (known.classes || named.length === scoreColumns(source, numeric, false, given).length))
    return { source, given, ids, scores: named, answer, classes };
  const scores = scoreColumns(source, numeric, answers !== undefined, given);
  // Scores with no names are in an order that the answers can't tell.
  const isTold = answers && !known.classes && scores.length === 0;
  return {
    source,
    given,
    ids,
    scores,
    answer,
    classes: isTold ? await classesOfAnswers(rows, source, answers) : known.classes,
  };
}
