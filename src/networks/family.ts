import type { Declared, Output } from "../model/importer.js";
import type { Tensor } from "../program/tensor.js";
import type { NetworkInputs } from "./blocks/inputs.js";
import type { Module } from "./blocks/module.js";
import type { Config, Conventions } from "./config.js";

/** A network that is being built: its settings, its inputs, and the modules that give it tensors. */
export interface Network {
  family: Family;
  kind: HeadKind;
  config: Config;
  inputs: NetworkInputs;
  /** The whole model, and the body within it. They are the same module for a class that adds no prefix. */
  root: Module;
  body: Module;
}

/** What the body gives a head: its last hidden state, and the ids, pixels or sound that it read. */
export interface Encoded {
  hidden: Tensor;
  input: Tensor;
  /** Set if no position sees a later one. */
  isCausal?: boolean;
}

export type Head = (model: Network, encoded: Encoded) => { outputs: Output[]; declared?: Declared };

/** `encoder` is the bare encoder of a family that also has a decoder. */
export type HeadKind =
  | "bare"
  | "encoder"
  | "causalLm"
  | "maskedLm"
  | "seq2seqLm"
  | "pretraining"
  | "classifier"
  | "tagger"
  | "answers"
  | "ctc"
  | "detector";

export type Renames = readonly (readonly [RegExp, string])[];

export interface Family extends Conventions {
  /** How the names of its classes start. */
  classes: RegExp;
  /** The body's path within a class that has a head. */
  prefix: string;
  /** The classes, beside the bare one, that hold the body's modules themselves, under no prefix. */
  unprefixed?: readonly HeadKind[];
  /** The class of a config that names none. By default the bare one. */
  usualKind?: HeadKind;
  /** The classes whose body has another path in transformers. */
  otherPrefixes?: Partial<Record<HeadKind, string>>;
  /** How transformers rewrites the names in a checkpoint as it loads them, in order. */
  renames?: Renames;
  /** Set if PEFT applies `renames` to an adapter's factors too. */
  renamesFactors?: boolean;
  /** Rewrites the names that shared blocks ask for to those that this family stores. */
  spellings?: Renames;
  /** The word embedding within the body, the layer that may be tied to it, and where that layer's bias is kept. */
  vocabulary?: { embedding: string; output: string; bias?: string };
  /** Groups of names that are one tensor, its usual holder first. `body` is its path with a final dot, or "". */
  ties?(model: Pick<Network, "config" | "kind">, body: string, hasFiles: boolean): string[][];
  /** Tensors that checkpoints hold and a class never loads, without the body's prefix, and why. */
  unused?(kind: HeadKind): readonly (readonly [RegExp, string])[];
  encode(model: Network): Encoded;
  heads: Partial<Record<HeadKind, Head>>;
}

/** The body's path in a class: the family's prefix, or "". */
export const bodyPathOf = ({ prefix, unprefixed = [] }: Family, kind: HeadKind): string =>
  kind === "bare" || unprefixed.includes(kind) ? "" : prefix;
