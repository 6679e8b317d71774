/** Import, derive, hash, check, sign. */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import type { Phrase } from "../../checker/base/index.js";
import type { Statement } from "../../checker/format/index.js";
import type { Source } from "../base/source.js";
import type { SigningKey } from "../certificate/keys.js";
import { statementOf } from "../certificate/statement.js";
import { Hashing } from "../certificate/subjects.js";
import type { DeriveOptions } from "../options/calls.js";
import { check } from "./check.js";
import { derive } from "./derive.js";
import { type GivenModel, importModel } from "./import.js";
import { type Signed, signChecked } from "./sign.js";
import { type Stage, stage } from "./stage.js";

export interface Job {
  model: GivenModel;
  key: SigningKey | undefined;
  options: DeriveOptions;
  /** Sees the files that were read, before the long work, and may refuse. */
  onRead?: (files: readonly Source[]) => void;
}

interface Drafted {
  statement: Statement;
  notes: readonly Phrase[];
}

function draft({ model: given, options, onRead }: Job, hashing: Hashing): Stage<Drafted> {
  return pipe(
    importModel(given, options, (file) => hashing.start([file])),
    TE.tap(({ files }) => stage(options, () => onRead?.(files))),
    TE.tap(({ files }) => stage(options, () => hashing.start(files))),
    TE.bindTo("model"),
    TE.bind("derived", ({ model }) => derive(model, options)),
    TE.bind("subjects", ({ model }) => stage(options, () => hashing.subjects(model.files))),
    TE.map(({ derived: { predicate, notes }, subjects }) => ({ statement: statementOf(subjects, predicate), notes })),
  );
}

export function certify(job: Job): Stage<Signed> {
  const { key, options } = job;
  return pipe(
    TE.bracket(
      stage(options, () => new Hashing(options)),
      (hashing) => draft(job, hashing),
      (hashing) => stage({}, () => hashing.stop()),
    ),
    TE.bind("examined", ({ statement }) => check({ statement, signatures: [] })),
    TE.bind("signed", ({ examined }) => signChecked(examined, key, options)),
    // The digests came from the files themselves.
    TE.map(({ signed, notes }) => ({
      ...signed,
      notes,
      summary: { ...signed.summary, checked: { ...signed.summary.checked, files: true } },
    })),
  );
}
