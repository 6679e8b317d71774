/** Every option of a check, once. The library's types, the flags, the help and the messages all come from here. */
import type { Mention, OptionValue } from "../base/phrase.js";
import type { Watch } from "../base/watch.js";
import type { ConditionKind } from "../format/v1/types.js";
import { DECIMAL, type Kind, LENGTHS, names, PATH, PATH_OR_BYTES, STRINGS, SWITCH } from "./kinds.js";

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
  /** Public keys, as SPKI PEM text; a signature by any one suffices. Required unless `noSignature` is set. */
  keys: declare(STRINGS, "--key PUB", "the signer's Ed25519 public key, in PEM; with several, any one suffices"),
  /** Check the proof without asking who signed it. */
  noSignature: declare(SWITCH, "--no-signature", "don't ask who signed"),
  /** Kinds of condition to accept, beside `literal`. */
  allow: declare(
    names<ConditionKind | "all">(),
    "--allow KIND",
    "accept conditions of a kind: frozen, range, partial, fixed-point, loss, or all; repeatable",
  ),
  /** Reject a certificate with a larger ε. */
  epsilon: declare(DECIMAL, "--epsilon E", "reject a certificate for a larger gap than E"),
  /** Reject a certificate with a larger δ. */
  delta: declare(DECIMAL, "--delta D", "reject a certificate for a larger chance of failure than D"),
  /** Reject a certificate for other dimensions. */
  dims: declare(LENGTHS, "--dim NAME=N", "reject a certificate for another length of this dimension; repeatable"),
};

const FILES = {
  /** The model's file, folder or bytes, to compare with the subjects. */
  model: declare(
    PATH_OR_BYTES,
    "--model PATH",
    "the model's main file or its folder, to compare with the certified digests",
  ),
  /** An adapter's base model. */
  base: declare(PATH, "--base FOLDER", "an adapter's base model, unless it is in base/ beside the adapter"),
  /** Globs for files in a model folder that the certificate need not list. */
  ignore: declare(
    STRINGS,
    "--ignore GLOB",
    "accept these files in the model's folder though the certificate doesn't list them; repeatable",
  ),
};

type Values<Table> = { [Name in keyof Table]?: Table[Name] extends Option<infer T> ? T : never };

/** What the verifier demands of a certificate. */
export interface Policy extends Values<typeof POLICY> {}
export interface VerifyOptions extends Policy, Values<typeof FILES>, Watch {}

export type OptionName = keyof typeof POLICY | keyof typeof FILES;
export const OPTIONS: Readonly<Record<OptionName, Option<unknown>>> = { ...POLICY, ...FILES };

/** An option in a message, perhaps with the value to give it. */
export const option = (name: OptionName, value?: OptionValue): Mention => ({
  option: name,
  flag: OPTIONS[name].flag,
  ...(value !== undefined && { value }),
});
