/** Tells which columns of a file of predictions hold its ids, its scores and its answers. */
import { type Mention, phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { grouped, listed, quoted } from "../../base/wording.js";
import type { ColumnInfo, Dataset, Texts } from "../../data/types.js";
import { numberIn } from "../../data/words.js";
import { option } from "../../options/table.js";
import { byLabel, spellingOf } from "../labels.js";
import { columnsIn, findColumn, nameOfData } from "../names.js";
import { classNamedBy, isAnswerName, isIdName, isLabelName, isOutputName, isScoreName } from "./columns.js";

/** A column that both files have, by its place in each. */
type Shared = readonly [inData: number, own: number];

export interface Layout {
  source: Dataset;
  /** The option that gave it. */
  given: Mention;
  /** The column that names each row. */
  ids?: Shared;
  /** Another that they share, which can show that rows were paired wrongly. */
  copy?: Shared;
  /** In the order of the classes. */
  scores: readonly number[];
  /** Set if each of those is named for its class. */
  areNamed?: boolean;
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
  grades: readonly string[];
}

interface Known {
  given: Mention;
  isRegression: boolean;
  classes?: readonly string[];
  reading: { threshold?: string };
}

const MOST_CLASSES = 4096;

function sharedColumns(
  { data, label, unit, grades }: Rows,
  source: Dataset,
  given: Mention,
): Pick<Layout, "ids" | "copy"> {
  if (data.log && source.log) return { ids: [data.log.key, source.log.key] };
  const nameOf = ([, own]: Shared): string => source.columns[own]!.name;
  const graded = grades.map((name) => findColumn(source, name));
  const shared = source.columns.flatMap(({ name }, own): Shared[] => {
    const inData = findColumn(data, name);
    return inData === undefined || graded.includes(own) ? [] : [[inData, own]];
  });
  const others = shared.filter(([inData]) => inData !== label);
  const named = others.filter((pair) => isIdName(nameOf(pair)));
  const id = named.find((pair) => /^id$/i.test(nameOf(pair))) ?? named.find(([at]) => at !== unit) ?? named[0];
  if (!id && (data.log ?? source.log)) {
    const message = phrase`${nameOfData(source)} and ${nameOfData(data)} share no id, so their rows can't be paired. A log holds its own questions: give it as the data.`;
    refuse("usage", message, given);
  }
  const ids = id ?? (others.length === 1 && !isOutputName(nameOf(others[0]!)) ? others[0] : undefined);
  const copies = shared.filter(
    (pair) => isPlain(data.columns[pair[0]]!) && isPlain(source.columns[pair[1]]!) && !isOutputName(nameOf(pair)),
  );
  return { ids, copy: copies.find(([inData]) => inData === label) ?? (ids ? undefined : copies[0]) };
}

const isPlain = ({ kind, shape }: ColumnInfo): boolean => kind !== "images" && !shape?.length;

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
  return [...found.values()].sort(byLabel);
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
  const plain = own.filter((index) => isPlain(columns[index]!) && !isScoreName(columns[index]!.name));
  const index = plain.find((each) => isAnswerName(columns[each]!.name)) ?? (own.length === 1 ? plain[0] : undefined);
  const labels = index === undefined || known.isRegression ? undefined : await labelsIn(source, index);
  if (!labels) return undefined;
  const areTwoAnswers = labels.length <= 2 && isAnswerName(columns[index!]!.name);
  const mayBeScores = known.reading.threshold !== undefined && own.length === 1 && !areTwoAnswers;
  if (mayBeScores && labels.every((text) => numberIn(text) !== undefined)) return undefined;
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
  const all = [...labels, ...others].sort(byLabel);
  const areZeroOne = all.every((name) => /^[01]$/.test(spellingOf(name)));
  if (others.length === answers.length && !areZeroOne) {
    const message = phrase`${nameOfData(source)} answers ${listed(answers.map(quoted))}, and the labels are ${listed(labels.map(quoted))}. Spell the answers as the labels are spelled.`;
    refuse("usage", message, option("predictions"));
  }
  if (all.length > 1) return all;
  if (areZeroOne) return ["0", "1"];
  return refuse("usage", phrase`The rows hold only one class. List all with ${option("classes")}.`, option("classes"));
}

/** The column that ends in each class's name, if every class has just one. */
function byClassName(
  { columns }: Dataset,
  own: readonly number[],
  classes: readonly string[] = [],
): number[] | undefined {
  const found = classes.map((): number[] => []);
  for (const index of own) found[classNamedBy(columns[index]!.name, classes)]?.push(index);
  return found.length > 1 && found.every(({ length }) => length === 1) ? found.flat() : undefined;
}

/** Where some columns are named as scores, only those; or else one that is named as the prediction. */
function scoreColumns(source: Dataset, own: readonly number[], hasAnswers: boolean, given: Mention): number[] {
  const { columns } = source;
  const scores = own.filter((index) => isScoreName(columns[index]!.name));
  const named = scores.length > 0 ? scores : own.filter((index) => isAnswerName(columns[index]!.name));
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

/** The columns that may hold the model's outputs. One that the data has too is a copy, unless the data holds its own predictions. */
function ownColumns({ data, label }: Rows, source: Dataset, given: Mention): number[] {
  const nameAt = (index: number): string => source.columns[index]!.name;
  const all = [...source.columns.keys()];
  const unshared = all.filter((at) => !source.columns[at]!.isIndex && findColumn(data, nameAt(at)) === undefined);
  const stray = unshared.find((at) => isIdName(nameAt(at)));
  if (stray !== undefined) {
    const message = `${nameOfData(source)} has the id ${quoted(nameAt(stray))}, and ${nameOfData(data)} has no such column. Add it there, or take it out to match rows by their order.`;
    refuse("usage", message, given);
  }
  if (unshared.length === 0)
    return all.filter((at) => isOutputName(nameAt(at)) && findColumn(data, nameAt(at)) !== label);
  // `y_true` is a copy of the label under another name. Alone, `label` is how a submission names its answers.
  const isAlone = unshared.length === 1 && /^(labels?|target)$/i.test(nameAt(unshared[0]!));
  return isAlone ? unshared : unshared.filter((at) => !isLabelName(nameAt(at)));
}

export async function layoutOf(rows: Rows, source: Dataset, known: Known): Promise<Layout> {
  const { given } = known;
  const paired = { source, given, ...sharedColumns(rows, source, given) };
  if (!rows.isScored) return { ...paired, copy: undefined, scores: [] };
  const own = ownColumns(rows, source, given);
  const [answer, answers] = (await answerColumn(source, own, known)) ?? [];
  const numeric = own.filter((index) => index !== answer && (source.columns[index]!.kind ?? "numbers") === "numbers");
  const mayNameClasses = !known.classes && !known.isRegression && numeric.length > 1;
  const classes = known.classes ?? (mayNameClasses ? await dataClasses(rows) : undefined);
  const named = byClassName(source, numeric, classes);
  // A class that no row is labelled with would be left out, and with it any row's best score.
  if (named && (known.classes || named.length === scoreColumns(source, numeric, false, given).length))
    return { ...paired, scores: named, areNamed: true, answer, classes };
  const scores = scoreColumns(source, numeric, answers !== undefined, given);
  // Scores with no names are in an order that the answers can't tell.
  const isTold = answers && !known.classes && scores.length === 0;
  return { ...paired, scores, answer, classes: isTold ? await classesOfAnswers(rows, source, answers) : known.classes };
}
