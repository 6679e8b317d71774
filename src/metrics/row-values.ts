/** Each value that a metric's leaves take the mean of, as a function of one row's record. */
import type { LeafName, RowValue } from "../../checker/format/index.js";
import type { ModelRecords, Records } from "../measure/records.js";
import { sigmoid } from "../measure/task-rules.js";

export type RowFunction = (row: number) => number;

export interface Context {
  records: Records;
  /** The model's records, or the champion's. */
  whose: ModelRecords;
  name: LeafName;
  /** The error at which a regression's value is capped. */
  scale: number;
}

/** As places among the test set's classes. */
export function answersOf({ outcomes, places }: ModelRecords): RowFunction {
  const answers = outcomes.answers!;
  if (places.every((place, index) => place === index)) return (row) => answers[row]!;
  const classes = places.map((_, own) => places.indexOf(own));
  return (row) => classes[answers[row]!]!;
}

/** It rises with the class. Of two classes, the first one's is minus the second's. */
export function scoresOf({ outcomes, places }: ModelRecords, place: number): RowFunction {
  const own = places[place]!;
  const sign = places.length === 2 && own === 0 ? -1 : 1;
  const scores = outcomes[`score ${sign < 0 ? 1 : own}`]!;
  return (row) => sign * scores[row]!;
}

export function probabilitiesOf(whose: ModelRecords, place: number): RowFunction {
  const score = scoresOf(whose, place);
  if (whose.scale === "log-odds") return (row) => sigmoid(score(row));
  const offset = whose.places.length === 2 && whose.places[place] === 0 ? 1 : 0;
  return (row) => offset + score(row);
}

export function errorsOf({ records: { labels }, whose: { outcomes } }: Context): RowFunction {
  const values = outcomes.values!;
  return (row) => Math.abs(values[row]! - labels![row]!);
}

export function tolerancesOf({ records: { labels }, name: { absolute, relative } }: Context): RowFunction {
  const fixed = Number(absolute ?? 0);
  const share = Number(relative ?? 0);
  return (row) => Math.max(fixed, share * Math.abs(labels![row]!));
}

/** From a test of a row's label, its answer and the leaf's class. */
const event =
  (holds: (label: number, answer: number, place: number) => boolean) =>
  ({ records: { labels }, whose, name }: Context): RowFunction => {
    const answer = answersOf(whose);
    const place = name.class ?? -1;
    return (row) => (holds(labels ? labels[row]! : -1, answer(row), place) ? 1 : 0);
  };

function grade({ whose, name }: Context): RowFunction {
  const grades = whose.outcomes[`grade ${name.grade}`]!;
  return (row) => grades[row]!;
}

/** Keyed by the format's own type, so a value that a metric names and that has no function here doesn't compile. */
export const ROW_VALUES: Record<Exclude<RowValue, "misranked" | "calibration">, (context: Context) => RowFunction> = {
  right: event((label, answer) => label === answer),
  wrong: event((label, answer) => label !== answer),
  "answer-is": event((_, answer, place) => answer === place),
  "answer-is-not": event((_, answer, place) => answer !== place),
  "label-is": event((label, _, place) => label === place),
  "label-is-not": event((label, _, place) => label !== place),
  "label-or-answer-is": event((label, answer, place) => label === place || answer === place),
  "in-top-k":
    ({ whose: { outcomes }, name }) =>
    (row) =>
      Number(outcomes.ranks![row]! < name.k!),
  agreed({ records: { model, champion } }) {
    const ours = answersOf(model);
    const theirs = answersOf(champion!);
    return (row) => Number(ours(row) === theirs(row));
  },
  brier({ records: { labels }, whose, name }) {
    const probability = probabilitiesOf(whose, name.class!);
    return (row) => (probability(row) - Number(labels![row] === name.class)) ** 2;
  },
  "absolute-error"(context) {
    const error = errorsOf(context);
    return (row) => Math.min(error(row) / context.scale, 1);
  },
  "squared-error"(context) {
    const error = errorsOf(context);
    return (row) => Math.min(error(row) / context.scale, 1) ** 2;
  },
  within(context) {
    const error = errorsOf(context);
    const tolerance = tolerancesOf(context);
    return (row) => Number(error(row) <= tolerance(row));
  },
  covered:
    ({ records: { labels }, whose: { outcomes } }) =>
    (row) =>
      Number(
        Math.sign(outcomes.values![row]! - labels![row]!) * Math.sign(outcomes.otherEnds![row]! - labels![row]!) <= 0,
      ),
  passed: grade,
  grade,
};
