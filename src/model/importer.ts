/** What each format's importer is given, and what it gives back. */

import type { Predicate, Subject } from "../../checker/format/index.js";
import type { Folder, Source } from "../base/source.js";
import type { Program } from "../program/node.js";
import type { Tensor } from "../program/tensor.js";
import type { Value } from "../program/value.js";
import type { Draft } from "./draft.js";
import type { UnwordedEntry } from "./ledger.js";
import type { Feeds, PlainTensor, Request } from "./request.js";

/** What the user named. */
export interface Entry {
  /** Absent if the user named a folder. */
  file?: Source;
  /** The folder that was named, or the file's own. Absent for bytes in memory. */
  folder?: Folder;
  /** The file's first 4 kB or less. */
  head: Uint8Array;
  /** The file parsed, if it starts as a JSON object or list does. Refuses if it then doesn't parse. */
  json(): unknown;
}

export interface Output {
  name: string;
  tensor: Tensor;
  /** False for labels, indices and truth values. */
  floating: boolean;
  /** Set for a classifier's scores, which are preferred when the user names no output. */
  scores?: boolean;
}

/** What the file itself says of its task. The user's flags override it. */
export interface Declared {
  task?: "binary" | "multiclass" | "regression";
  /** Set where the model gives vectors and has no task of its own, so that `task` is only a guess at their use. */
  hasNoTask?: boolean;
  output?: string;
  classAxis?: number;
  threshold?: number;
  /** A standard loss's name, or one of `losses`. */
  loss?: string;
  scale?: number;
  /** The file's own regression losses, by name. Each builds its value from the output and a label of the output's shape. */
  losses?: ReadonlyMap<string, (output: Tensor, label: Tensor) => Tensor>;
}

export interface Imported {
  draft: Draft;
  outputs: readonly Output[];
  /** Every file that was read, the main one first. */
  files: readonly Source[];
  /** False if the files describe an architecture and hold no weights. */
  weights: boolean;
  declared?: Declared;
  /** For `run`: inputs that the program takes in another form than the user gives, such as a mask of missing values. */
  prepare?(feeds: Feeds): Map<string, Value>;
  /** For `run`: an output in another form than the program gives, such as class names. Undefined leaves it as it is. */
  present?(name: string, value: Value): PlainTensor | undefined;
}

export interface Importer {
  format: string;
  /** Raise it whenever the same file would give another program. */
  version: string;
  /** Decides by content, never by extension. */
  matches(entry: Entry): boolean;
  /** Throws a Refusal for what it can't read faithfully. */
  read(entry: Entry, request: Request): Imported;
  /** Set if it reads `request.base` itself, as the model that an adapter changes. */
  takesBase?: boolean;
  /** The subject to open in an audit, where that is not the first. */
  entryAmong?(subjects: readonly Subject[]): string | undefined;
}

/** A model lowered to a program. */
export interface LoadedModel extends Imported {
  program: Program;
  ledger: readonly UnwordedEntry[];
  /** What the certificate records, so that an audit can repeat the import. */
  record: Predicate["import"];
}
