/** Every option of a check, once. The library's types, the flags, the help and the messages all come from here. */
import type { Mention, OptionValue } from "../base/phrase.js";
import type { Watch } from "../base/watch.js";
import type { ConditionKind } from "../format/types.js";
import {
  DECIMAL,
  type Kind,
  LENGTHS,
  names,
  PATH,
  PATH_OR_BYTES,
  PATH_OR_PLAN,
  STRINGS,
  SWITCH,
  WORD,
} from "./kinds.js";

export interface Option<T> {
  kind: Kind<T>;
  flag: string;
  /** What stands for its value in the help. A switch has none. */
  placeholder?: string;
  help: string;
}

function declare<T>(kind: Kind<T>, synopsis: string, help: string): Option<T> {
  const [flag, placeholder] = synopsis.split(" ");
  return { kind, flag: flag!, placeholder, help };
}

const POLICY = {
  /** Public keys in SPKI PEM, each its text or its path; a signature by any one suffices. Required unless `noSignature` is set. */
  keys: declare(STRINGS, "--key PUB", "the signer's Ed25519 public key, in PEM; with several, any one suffices"),
  /** Check the proof without asking who signed it. */
  noSignature: declare(SWITCH, "--no-signature", "don't ask who signed"),
  /**
   * Kinds of condition to accept, beside `literal`; and `architecture`, to let `maxLoss` take the `stored` route. `all` is
   * all of those. It leaves out `vacuous`, for a guarantee no better than a constant answer, and `unmet`, for goals.
   */
  allow: declare(
    names<ConditionKind | "architecture" | "all" | "vacuous" | "unmet">(),
    "--allow KIND",
    "accept frozen, range, partial, fixed-point, analytic, loss, reference, evidence-only, renamed, graded, architecture, or all of those; or vacuous, or unmet; repeatable",
  ),
  /** Your own copy of the plan, as a path or an object. The certificate's must equal it. */
  plan: declare(PATH_OR_PLAN, "--plan FILE", "reject a certificate for another plan than your own copy"),
  /** Reject a certificate with a larger ε. */
  epsilon: declare(DECIMAL, "--epsilon E", "reject a certificate for a larger gap than E"),
  /** Reject a certificate with a larger δ. */
  delta: declare(DECIMAL, "--delta D", "reject a certificate for a larger chance of failure than D"),
  /** Reject a certificate for other dimensions. */
  dims: declare(LENGTHS, "--dim NAME=N", "reject a certificate for another length of this dimension; repeatable"),
  /** Reject unless the guarantee from the test set, or where there is none from the training set, is at most this. */
  maxLoss: declare(DECIMAL, "--max-loss X", "reject unless the guaranteed loss is at most X, such as 0.15"),
  /** Reject unless every part, by each column in `by`, has a guarantee of at most this. */
  maxPartLoss: declare(
    DECIMAL,
    "--max-part-loss X",
    "the same for every subgroup of the test set, by each --by column",
  ),
  /** The columns for `maxPartLoss`. */
  by: declare(STRINGS, "--by COLUMN", "a column for --max-part-loss; repeatable"),
  /** Reject a certificate for another task. */
  task: declare(WORD, "--task KIND", "reject a certificate for another task: binary, multiclass or regression"),
  /** Reject a certificate whose data has its labels in another column. */
  label: declare(WORD, "--label COLUMN", "reject a certificate whose labels are in another column"),
  /** Reject a certificate for another loss. `maxLoss` takes `zero-one`, `squared` and `absolute` by default. */
  loss: declare(
    WORD,
    "--loss NAME",
    "reject a certificate for another loss; --max-loss takes cross-entropy or kl only if named",
  ),
  /** Reject a regression whose loss is 1 at another error. `maxLoss` takes it to be 1 by default. */
  scale: declare(DECIMAL, "--scale S", "reject a regression whose loss reaches 1 at another error; 1 under --max-loss"),
};

const FILES = {
  /** The model's file, folder or bytes, to compare with the subjects. */
  model: declare(
    PATH_OR_BYTES,
    "--model PATH",
    "the model's main file or its folder, to compare with the certified digests",
  ),
  /** An adapter's base model. */
  base: declare(
    PATH,
    "--base FOLDER",
    "an adapter's base model, unless it is in base/ beside it; in an audit, any model's base",
  ),
  /** Globs for files in a model folder that the certificate need not list. */
  ignore: declare(
    STRINGS,
    "--ignore GLOB",
    "accept these files in the model's folder though the certificate doesn't list them; repeatable",
  ),
  /** The test set's file or folder, to compare with the certified digests. */
  test: declare(PATH, "--test PATH", "the test set's file or folder, to compare with the certified digests"),
  /** The same for the training set. */
  train: declare(PATH, "--train PATH", "the same for the training set"),
  /** The champion's file or folder, to compare with the certified digests. */
  champion: declare(PATH, "--champion PATH", "the same for the champion, the model that the plan compares with"),
  /** The file or folder that the certificate's description copies from. */
  reference: declare(PATH, "--reference PATH", "the reference that the model's files are described against"),
};

/** Only an audit counts again. */
const RUNTIME = {
  /** Your own scores, answers or log for the test set, to count again from without running the model. */
  predictions: declare(PATH, "--predictions PATH", "your own scores or log for the test set, to count again from"),
  /** The same for the champion. */
  championPredictions: declare(PATH, "--champion-predictions PATH", "the same for the champion"),
  /** The data's text encoding, for a certificate of version 2, which records none. */
  encoding: declare(
    WORD,
    "--encoding NAME",
    "the data's text encoding, for a version 2 certificate, which records none",
  ),
  /** The Python that has `transformers`, for a Hugging Face folder. */
  python: declare(PATH, "--python PATH", "the Python that has transformers, to run a Hugging Face folder"),
  /** For ONNX: `embedded` or `native`. By default, onnxruntime-node is used if it is installed. */
  runtime: declare(
    WORD,
    "--runtime KIND",
    "for ONNX: embedded or native; by default onnxruntime-node if it is installed",
  ),
};

type Values<Table> = { [Name in keyof Table]?: Table[Name] extends Option<infer T> ? T : never };

/** What the verifier demands of a certificate. */
export interface Policy extends Values<typeof POLICY> {}
export interface VerifyOptions extends Policy, Values<typeof FILES>, Watch {}
export interface AuditOptions extends VerifyOptions, Values<typeof RUNTIME> {}

export type OptionName = keyof typeof POLICY | keyof typeof FILES | keyof typeof RUNTIME;
export const OPTIONS: Readonly<Record<OptionName, Option<unknown>>> = { ...POLICY, ...FILES, ...RUNTIME };

/** The options that a check takes, or an audit. */
export const optionNames = (isAudit: boolean): OptionName[] =>
  (Object.keys(OPTIONS) as OptionName[]).filter((name) => isAudit || !(name in RUNTIME));

/** Flags that change only what is printed. */
export const DETAILS: Mention = { option: "details", flag: "--details" };
export const AS_JSON: Mention = { option: "json", flag: "--json" };

/** An option in a message, perhaps with the value to give it. */
export const option = (name: OptionName, value?: OptionValue): Mention => ({
  option: name,
  flag: OPTIONS[name].flag,
  ...(value !== undefined && { value }),
});
