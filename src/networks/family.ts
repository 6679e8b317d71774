import type { Declared, Output } from "../model/importer.js";
import type { Tensor } from "../program/tensor.js";
import type { NetworkInputs } from "./blocks/inputs.js";
import type { Module } from "./blocks/module.js";
import type { Config, Conventions } from "./config.js";

/** A network that is being built: its settings, its inputs, and the modules that give it tensors. */
export interface Network {
  family: Family;
  config: Config;
  inputs: NetworkInputs;
  /** The whole model, and the body within it. They are the same module for the bare class. */
  root: Module;
  body: Module;
}

/** What the body gives a head: its last hidden state, and the ids or pixels that it read. */
export interface Encoded {
  hidden: Tensor;
  input: Tensor;
  /** Set if no position sees a later one. */
  isCausal?: boolean;
}

export type Head = (model: Network, encoded: Encoded) => { outputs: Output[]; declared?: Declared };

export type HeadKind = "bare" | "causalLm" | "maskedLm" | "pretraining" | "classifier" | "tagger" | "answers";

export type Renames = readonly (readonly [RegExp, string])[];

export interface Family extends Conventions {
  /** How the names of its classes start. */
  classes: RegExp;
  /** The body's path within a class that has a head. */
  prefix: string;
  /** The classes whose body has another path in transformers. */
  otherPrefixes?: Partial<Record<HeadKind, string>>;
  /** How transformers rewrites the names in a checkpoint as it loads them, in order. */
  renames?: Renames;
  /** Set if PEFT applies `renames` to an adapter's factors too. */
  renamesFactors?: boolean;
  /** Rewrites the names that shared blocks ask for to those that this family stores. */
  spellings?: Renames;
  /** Keys that released configs hold, and that transformers doesn't read for this family. */
  ignored?: readonly string[];
  /** The word embedding within the body, the layer that may be tied to it, and where that layer's bias is kept. */
  vocabulary?: { embedding: string; output: string; bias?: string };
  encode(model: Network): Encoded;
  heads: Partial<Record<HeadKind, Head>>;
}
