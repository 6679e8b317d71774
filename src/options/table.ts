/**
 * Every option of the engine, once. The library's types and decoders, the flags, their help and the messages all come
 * from here. The options of a check are the checker's own, in checker/options/table.ts.
 */
import type { Mention, OptionValue, Progress } from "../../checker/base/index.js";
import type { PlanFile } from "../../checker/format/index.js";
import * as kinds from "./kinds.js";

export interface Option<T> {
  kind: kinds.Kind<T>;
  /** As in `--dim <name=n>`. An option of the library alone has none. */
  synopsis?: string;
  help?: string;
}

const declare = <T>(kind: kinds.Kind<T>, synopsis?: string, help?: string): Option<T> => ({ kind, synopsis, help });

/** Signs the given bytes with Ed25519, and gives the 64 bytes of the signature. A key service fits here. */
export type Signer = (message: Uint8Array) => Promise<Uint8Array>;

// A smaller ε could give an N with more digits than a certificate may hold.
const EPSILON = kinds.decimal(
  "a number strictly between 0 and 1, and no less than 1e-30",
  (value) => value >= 1e-30 && value < 1,
);

export const WATCH = {
  /** Called while files are hashed, and during other long work. */
  onProgress: declare(kinds.aFunction<(progress: Progress) => void>()),
  /** Ends the work with the error `aborted`, between its stages or while hashing. */
  signal: declare(kinds.SIGNAL),
};

/** What it takes to open a model. */
export const MODEL = {
  /** Lengths of the model's named dimensions. A leading batch dimension is 1 by default. */
  dims: declare(
    kinds.LENGTHS,
    "--dim <name=n>",
    "the length of a named dimension; repeatable; a leading batch dimension is 1",
  ),
  /** An adapter's base model; or, for any other model, the one whose tensors it holds frozen. */
  base: declare(
    kinds.NAME,
    "--base <path>",
    "an adapter's base model; or, for any other, the model whose tensors it holds frozen",
  ),
  /** The file name to record for a model that is given as bytes. */
  name: declare(kinds.FILE_NAME),
};

export const IMPORT = {
  ...MODEL,
  /** Globs for tensors to hold fixed. Each becomes a `frozen` condition. */
  frozen: declare(kinds.NAMES, "--frozen <glob>", "hold these tensors fixed; repeatable"),
  /** Globs for tensors to count, whatever else would hold them fixed. */
  trainable: declare(
    kinds.NAMES,
    "--trainable <glob>",
    "count these tensors, whatever else would hold them fixed; repeatable",
  ),
  /** `[low, high]` for each glob over inputs and parameters. Each becomes a `range` condition. */
  ranges: declare(
    kinds.INTERVALS,
    "--range <glob=low:high>",
    "declare the range of these inputs and parameters; repeatable",
  ),
};

export const TASK = {
  /** By default, what the file declares, or else a guess from the output's shape. */
  task: declare(
    kinds.choice("binary", "multiclass", "regression"),
    "--task <task>",
    "binary, multiclass or regression; by default declared by the file, or guessed",
  ),
  /** The output to judge. */
  output: declare(kinds.NAME, "--output <name>", "the output to judge"),
  /** The axis of a multiclass output's scores; the last by default. */
  classAxis: declare(
    kinds.INTEGER,
    "--class-axis <axis>",
    "the axis of a multiclass output's scores; by default the last",
  ),
  /** For regression: `squared` (the default), `absolute`, `cross-entropy`, `kl`, or an architecture file's own. */
  loss: declare(
    kinds.NAME,
    "--loss <name>",
    "for regression: squared (the default), absolute, cross-entropy, kl, or the file's own",
  ),
  /** The regression error at which the loss is 1. */
  scale: declare(kinds.POSITIVE, "--scale <error>", "the regression error at which the loss is 1; by default 1"),
};

export const CLAIMS = {
  /** The gap between mean and expected loss that N is for; 0.05 by default. */
  epsilon: declare(
    EPSILON,
    "--epsilon <gap>",
    "the gap between mean and expected loss to bound the sample for; by default 0.05",
  ),
  /** The chance that a bound fails; 0.05 by default. */
  delta: declare(kinds.PROBABILITY, "--delta <chance>", "the chance that a bound fails; by default 0.05"),
  /** Also bound the gap at this many examples. */
  samples: declare(kinds.count(1), "--samples <m>", "also bound the gap at this many examples"),
  /** Also bound the expected loss from a mean `loss` on held-out examples, which the signer attests. */
  holdout: declare(
    kinds.HOLDOUT,
    "--holdout <m:loss>",
    "also bound the expected loss from a held-out set, on your word; --test measures it",
  ),
  /** Fail if fewer parameters are counted. */
  expectParameters: declare(kinds.count(0), "--expect-parameters <n>", "fail if fewer parameters are counted"),
};

/** How a row becomes an input, beyond what the model and the data say. With `output` and `dims`, this is the reading. */
export const READING = {
  /** The data's labels, in the order of the model's scores. */
  classes: declare(kinds.CLASSES, "--classes <a,b>", "the data's labels, in the order of the model's scores"),
  /** The columns to give the model, in its order. */
  features: declare(kinds.LIST, "--features <a,b>", "the columns to give the model, in its order"),
  /** Columns that are no features. */
  drop: declare(kinds.LIST, "--drop <a,b>", "columns that are no features"),
  /** The score, as the model gives it, above which the answer is the second class. */
  threshold: declare(
    kinds.NUMBER,
    "--threshold <t>",
    "the score, as the model gives it, above which the answer is the second class",
  ),
  /** The encoding of text files with no byte-order mark; UTF-8 by default. */
  encoding: declare(
    kinds.NAME,
    "--encoding <name>",
    "the data's text encoding, such as windows-1252; by default UTF-8",
  ),
  /** A number that stands for a missing value among the features, as XGBoost's `missing` does. */
  missing: declare(kinds.NUMBER, "--missing <number>", "a number that stands for a missing feature, such as -999"),
};

/** What it takes to run a model on labelled rows. */
export const ROWS = {
  /** The label's column. By default, the one named label, labels, target, class or y. */
  label: declare(kinds.NAME, "--label <column>", "the label's column; by default label, labels, target, class or y"),
  /** The column that tells independent cases apart, such as patients. */
  unit: declare(kinds.NAME, "--unit <column>", "the column that tells independent cases apart, such as a patient's id"),
  ...READING,
  /** The Python that has `transformers`, for a Hugging Face folder. */
  python: declare(kinds.NAME, "--python <path>", "the Python that has transformers, to run a Hugging Face folder"),
  /** For ONNX. By default, onnxruntime-node is used if it is installed. */
  runtime: declare(
    kinds.choice("embedded", "native"),
    "--runtime <kind>",
    "for ONNX: embedded or native; by default onnxruntime-node if it is installed",
  ),
};

export const MEASURE = {
  /** The metrics and their goals: a plan's path, or the plan itself. */
  plan: declare(
    kinds.pathOr<PlanFile>("a plan"),
    "--plan <file>",
    "the metrics and their goals; `tamecert plan` writes a first one",
  ),
  ...ROWS,
  /** Columns whose values split the test set into parts, each with a guarantee of its own. */
  by: declare(kinds.NAMES, "--by <column>", "also give results for each subgroup, by this column's values; repeatable"),
  /** How many pairs of model and reading were compared on the test set; 1 by default. */
  tries: declare(
    kinds.count(1),
    "--tries <n>",
    "how many models or readings were compared on the test set; by default 1",
  ),
  /** A file or folder of scores that were computed elsewhere. */
  predictions: declare(
    kinds.NAME,
    "--predictions <path>",
    "scores, answers or grades computed elsewhere, matched to the rows by an id or by order",
  ),
  /** The model in use, to compare with on the same rows. */
  champion: declare(kinds.NAME, "--champion <path>", "the model in use, to compare with on the same rows"),
  /** The champion's scores, answers or grades, computed elsewhere. */
  championPredictions: declare(
    kinds.NAME,
    "--champion-predictions <path>",
    "the champion's scores, answers or grades, computed elsewhere",
  ),
};

export const DATA = {
  /** The file or folder of labelled rows. */
  data: declare(
    kinds.NAME,
    "--data <path>",
    "the rows: CSV, Parquet, JSON Lines, .xlsx, .npz, an evaluation log, or a folder of files or images",
  ),
};

export const TRAINING = {
  /** The rows that the model was fitted to, for a guarantee with nothing held out. */
  train: declare(
    kinds.NAME,
    "--train <path>",
    "the rows that the model was fitted to, for a guarantee with nothing held out",
  ),
  /** Files that were fixed before the training set was seen, such as the base model, or the model before training. */
  reference: declare(
    kinds.NAME,
    "--reference <path>",
    "files fixed before the training set was seen, such as the model before training",
  ),
};

export const EVIDENCE = {
  /** Labelled rows that played no part in making the model. The certificate then guarantees its error. */
  test: declare(
    kinds.NAME,
    "--test <path>",
    "labelled rows that played no part in making the model, to guarantee its error",
  ),
  ...TRAINING,
  ...MEASURE,
};

export const EVIDENCE_ONLY = {
  /** Certify the measurement alone, with no proof. With `predictions`, the model is hashed and never opened. */
  evidenceOnly: declare(
    kinds.SWITCH,
    "--evidence-only",
    "measure, and prove nothing; with --predictions, any file or folder is hashed and never opened",
  ),
};

export const SIGN = {
  /** An Ed25519 private key in PKCS#8 PEM: its path, its text or its bytes. */
  key: declare(
    kinds.KEY,
    "--key <file>",
    "the private key in PEM, or - for standard input; by default, the text in $TAMECERT_KEY",
  ),
  signer: declare(kinds.aFunction<Signer>()),
  /** The signer's public key, as SPKI PEM text. Its signature is checked against this. */
  publicKey: declare(kinds.NAME),
};

export const CERTIFY = {
  /** Write no signature, so that `sign` can add one elsewhere. */
  unsigned: declare(kinds.SWITCH, "--unsigned", "write no signature; `tamecert sign` adds one later"),
  /** The path of an earlier certificate, whose options are taken for those that aren't given. */
  like: declare(
    kinds.NAME,
    "--like <certificate>",
    "reuse the options of this earlier certificate; those given here win",
  ),
};

export const SIZE = {
  /** The goal for a rate that should be high, such as recall. */
  atLeast: declare(kinds.PROBABILITY, "--at-least <rate>", "the goal for a rate that should be high, such as 0.85"),
  /** The goal for a rate that should be low, such as the false-positive rate. */
  atMost: declare(kinds.PROBABILITY, "--at-most <rate>", "the goal for a rate that should be low"),
  /** The rate that the model is thought to have. */
  expect: declare(kinds.PROBABILITY, "--expect <rate>", "the rate that you expect the model to have"),
  /** The chance of meeting the goal at that rate; 0.8 by default. */
  power: declare(kinds.PROBABILITY, "--power <chance>", "the chance of then meeting the goal; by default 0.8"),
  delta: CLAIMS.delta,
};

const ALL = {
  ...SIZE,
  ...WATCH,
  ...IMPORT,
  ...TASK,
  ...CLAIMS,
  ...EVIDENCE,
  ...EVIDENCE_ONLY,
  ...DATA,
  ...SIGN,
  ...CERTIFY,
};

export type Table = Readonly<
  Record<string, { kind: { codec: unknown; syntax?: kinds.Syntax }; synopsis?: string; help?: string }>
>;
export type Values<T> = { [Name in keyof T]?: T[Name] extends Option<infer Value> ? Value : never };

/** An option in a message, perhaps with the value to give it. */
export const option = (name: keyof typeof ALL, value?: OptionValue): Mention => ({
  option: name,
  flag: ALL[name].synopsis?.split(" ")[0] ?? name,
  ...(value !== undefined && { value }),
});
