/** A model, run as its users run it. A runner knows its inputs and outputs, and nothing of columns or labels. */
import type { Phrase } from "../../checker/base/index.js";
import type { Caution, Evidence, Task } from "../../checker/format/index.js";
import type { Source } from "../base/source.js";
import type { Images, Numbers } from "../data/types.js";
import type { PlainTensor } from "../model/request.js";
import type { Shape } from "../program/shape.js";

export interface RunOptions {
  base?: string;
  output?: string;
  dims?: Readonly<Record<string, number>>;
  python?: string;
  runtime?: string;
}

/** One of a model's inputs, or one of a booster's features. */
export interface Slot {
  name?: string;
  kind: "numbers" | "strings";
  /** How many values it takes for one row; absent if that varies. */
  size?: number;
  /** Set if the model also runs without it. */
  isOptional?: boolean;
  /** Set if the model never reads it. A session takes either all such slots or none. */
  isIgnored?: boolean;
  /** Set if it takes only the whole numbers from the one to the other. */
  integers?: readonly [low: number, high: number];
  /** It takes a category's place in this list. Any other category counts as missing, or else is refused. */
  categories?: { names: readonly (string | number)[]; unseenIsMissing: boolean; recover?: RecoverCodes };
  /** For each of its strings, what the model's encoders know of it. */
  encodings?: readonly Encoding[];
}

/** Where the file lost some categories' names: given the texts that the data holds, the codes that are certain. */
export type RecoverCodes = (texts: readonly string[]) => ReadonlyMap<string, number>;

/** The categories of each encoder that reads a column. */
export interface Encoding {
  lists: (readonly string[])[];
}

/** `width` strings a row, in row-major order. */
export interface Strings {
  kind: "strings";
  width: number;
  values: readonly string[];
}

export type Input = Numbers | Strings | Images;

/** What rows are given as: a value of some shape for each slot that is filled, one or two texts, or an image. */
export type RowForm =
  | { kind: "slots"; names: readonly (string | undefined)[]; shapes: readonly Shape[] }
  | { kind: "texts"; count: number }
  | { kind: "image" };

export interface Scores {
  /** Of one row's output, as the model gives it for that row alone. */
  shape: Shape;
  values: Float32Array | Float64Array;
  /** What the model's label output answers, as places among its classes, for each row. It is −1 for any other label. */
  answers?: Int32Array;
}

export interface Session {
  /** What was read to turn rows into inputs, such as a tokenizer. */
  files: readonly Source[];
  /** Lengths of the model's named dimensions that fit these rows. */
  dims: Readonly<Record<string, number>>;
  /** Whether every row becomes an input of one shape. */
  hasOneShape: boolean;
  /** The classes' names, if those files give them. */
  classes?: readonly string[];
  /** Loads the runtime, unless it is loaded. */
  start(): Promise<Evidence["runtime"]>;
  /** Each row's result is that of running it alone. There is an input for each slot or text, or one image. */
  score(inputs: readonly Input[], rows: number): Promise<Scores>;
  /** Whether scores that it gave have turned out to depend on their batch. From then on it runs rows alone. */
  hasRetracted?(): boolean;
  /** Of the rows scored since the last call, which resets the counts. */
  takeCautions?(): Caution[];
  /** Of one row: its inputs as the reference evaluator takes them, and what that should then give. */
  witness(inputs: readonly Input[]): Promise<{ feeds: Record<string, PlainTensor>; expected: Scores["values"] }>;
  close(): Promise<void>;
}

export interface Runner {
  format: string;
  isBooster?: true;
  /** The main one first. */
  files: readonly Source[];
  slots: readonly Slot[];
  /** Whether the slots' names are those of the data's columns, so that columns are never taken by their order. */
  namesFeatures: boolean;
  takesTexts: boolean;
  output: string;
  /** What the model's own files say. */
  task?: Task["kind"];
  classes?: readonly string[];
  /**
   * For a binary task, on the scores as a session gives them. `isCertain` is false where it is only told from the last
   * operator. `inVersion2` is set where a certificate of that version was counted at another.
   */
  threshold: { value: number; isCertain: boolean; inVersion2?: number };
  /** Set if the model has an output that gives the answer itself. Its sessions then give `answers`. */
  labelOutput?: string;
  /** Set if it has nothing else, so that its scores only stand for the answer, and rank nothing. */
  givesOnlyAnswers?: true;
  /** What the library's pipeline applies to the scores, which a session gives without it. */
  link?: "sigmoid" | "softmax";
  /** Set if the certificate's program ends before the scores do: its threshold, for one on the scores. */
  programThreshold?(threshold: number): number;
  /** What the model's files alone give cause for. */
  cautions?: readonly Caution[];
  notes: readonly Phrase[];
  /** Reads no more than small files. `start` loads the runtime. */
  open(form: RowForm): Promise<Session>;
}
