/** What is kept of each row, a column at a time. Every metric is a function of these. */
import type { Hashes } from "./hashes.js";

/** Places among the classes, in one byte where they fit. */
export type Classes = Int8Array | Int32Array;

/** What one model did on each row. It has only the columns that the plan needs. */
export interface Outcomes {
  /** The class that was answered, where a row has one. */
  answers?: Classes;
  /** How many classes score above the label. */
  ranks?: Int32Array;
  /** A regression's one number, or the two ends of its interval. */
  values?: Float64Array;
  otherEnds?: Float64Array;
  /** Where a row's loss is not simply whether its answer is wrong. */
  losses?: Float64Array;
  /** 1 where another machine might answer otherwise. */
  isNearTie?: Int8Array;
  /** 1 where it might give the label another rank. */
  isNearRank?: Int8Array;
  isNotFinite?: Int8Array;
  /** The score of the class at this place. With two classes, only the second's is kept. */
  [score: `score ${number}`]: Float64Array;
  [grade: `grade ${string}`]: Float64Array;
}

/** How the kept scores are to be read. Those that are `unscaled` only rank rows. */
export type ScoreScale = "probability" | "log-odds" | "unscaled";

export interface ModelRecords {
  outcomes: Outcomes;
  scale: ScoreScale;
  /** For each of the test set's classes, its place among this model's. Only a champion's can differ. */
  places: readonly number[];
}

/** Row i is in the subgroup `values[codes[i]]`. */
export interface SubgroupColumn {
  name: string;
  codes: Int8Array | Int32Array;
  values: readonly string[];
  /** Each value's place in the order in which they are shown. */
  order: readonly number[];
  /** Set if the values are the label's classes, which name nobody. */
  isLabel: boolean;
}

export interface Records {
  rows: number;
  /** A class or a number for each row, where a row has just one. */
  labels?: Classes | Float64Array;
  model: ModelRecords;
  champion?: ModelRecords;
  /** By the column's name as the plan spells it. */
  subgroups: ReadonlyMap<string, SubgroupColumn>;
  /** Each row's unit, as the number of that unit's first row. Absent unless some unit has two rows. */
  units?: Int32Array;
  /** How many rows equal each, itself included. Absent where there is a unit column, or no two rows are equal. */
  copies?: Int32Array;
  /** Over the plan's `max`. */
  weights?: Float64Array;
}

/** What tells whether two sets share rows or units. */
export interface Identities {
  fingerprints?: Hashes;
  /** Each column of ids, by its name in lower case. */
  ids?: ReadonlyMap<string, { name: string; hashes: Hashes }>;
}
