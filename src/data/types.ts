/** Rows of data, whatever file they were saved in. They are read in batches, a column at a time, and never all held. */
import type { Source } from "../base/source.js";

export type NumberArray =
  Float64Array | Float32Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Int8Array | Uint8Array;

/** `width` numbers a row, in row-major order. NaN is a missing value, and truth values are 0 and 1. */
export interface Numbers {
  kind: "numbers";
  width: number;
  values: NumberArray;
}

/** Row i holds `values[codes[i]]`. An empty CSV cell is `null`, and a typed "" is "". "NA" and "None" are words like any other. */
export interface Texts {
  kind: "texts";
  codes: Int32Array;
  values: readonly (string | null)[];
}

/** An image file's bytes for each row, not yet decoded. */
export interface Images {
  kind: "images";
  values: readonly Uint8Array[];
}

export type Column = Numbers | Texts | Images;

export interface ColumnInfo {
  /** As the file spells it, without spaces around it. */
  name: string;
  /** What the file says that it holds. A CSV file doesn't say. */
  kind?: Column["kind"];
  /** The shape of one row's value, where the file holds a list or an array in each. */
  shape?: readonly number[];
  /** The names of a Hugging Face `ClassLabel`: the number i in this column stands for `classNames[i]`. */
  classNames?: readonly string[];
  /** The index of a pandas DataFrame. It may be asked for by name, but it is no feature by its position. */
  isIndex?: true;
  /** The label of a folder of images: each value is a folder's name, and may be a class's name or its number. */
  isFolderName?: true;
}

/** A column by its place in `columns`, and what to read it as. As text, a number or truth value is as `String` spells it. */
export interface Wanted {
  index: number;
  kind: Column["kind"];
  /** For texts: keep the spaces around a CSV cell, as a text model's input must. Typed text always keeps them. */
  verbatim?: boolean;
}

export interface Batch {
  rows: number;
  /** One for each that was wanted, in that order. */
  columns: readonly Column[];
  /** Where a row of this batch stands, for a message: `"test.csv", row 78`. */
  placeOf(row: number): string;
  /** Roughly how much of the data has been read, from 0 to 1. */
  share: number;
}

/** What the log of a language model's evaluation says beyond its rows. Columns are given by their places. */
export interface EvaluationLog {
  tool: "lm-evaluation-harness" | "inspect";
  task: string;
  /** Whether answers were sampled, so that another run would give others. */
  isSampled: boolean;
  /** The columns of grades, each a number in [0, 1] under the tool's own name. */
  grades: readonly number[];
  /** The id of a row's document or sample. Its epochs share it. */
  unit: number;
  /** What pairs a row with another log's: the id, with any epoch. No two rows share it. */
  key: number;
  /** A digest of the question and its target, which doesn't depend on the model. */
  document: number;
}

export interface Dataset {
  log?: EvaluationLog;
  /** Every file that rows are read from, in the order of reading, each named as a subject is. */
  files: readonly Source[];
  /** Without an unnamed index column. */
  columns: readonly ColumnInfo[];
  /** What was passed over or guessed, such as a title, each a sentence. It may grow while rows are read. */
  notes: readonly string[];
  /** Every row, once, in order. It may be called again. A row that can't be read is a Refusal, never skipped. */
  batches(wanted: readonly Wanted[]): AsyncIterable<Batch>;
}
