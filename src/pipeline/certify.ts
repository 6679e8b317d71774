/** Import, derive, measure, hash, check, sign. */

import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import type { Phrase } from "../../checker/base/index.js";
import type { Sources } from "../../checker/format/index.js";
import type { SigningKey } from "../certificate/keys.js";
import { statementOf } from "../certificate/statement.js";
import { Hashing } from "../certificate/subjects.js";
import { Notes } from "../model/notes.js";
import { checkFresh } from "./check.js";
import { type Drafted, type Drafting, draftEvidenceOnly, draftProof, draftWithEvidence } from "./draft.js";
import { rowsRequestOf } from "./evidence.js";
import { localise } from "./hub.js";
import { originOf } from "./import.js";
import { optionsLike } from "./like.js";
import { withRows } from "./rows.js";
import { type Signed, signChecked } from "./sign.js";
import { type Stage, stage } from "./stage.js";

export interface Job extends Omit<Drafting, "hashing"> {
  key: SigningKey | undefined;
}

function draft(drafting: Drafting): Stage<Drafted> {
  const { model, options } = drafting;
  const origin = originOf(model, options);
  const withData = options.evidenceOnly ? draftEvidenceOnly : draftWithEvidence;
  return pipe(
    stage(options, () => rowsRequestOf(options, origin)),
    TE.flatMap((request) =>
      request ? withRows(origin, request, (rows) => withData(drafting, rows)) : draftProof(drafting),
    ),
  );
}

function certifyLocal(job: Job, sources: Sources, before: readonly Phrase[]): Stage<Signed> {
  const { key, options } = job;
  return pipe(
    TE.bracket(
      stage(options, () => new Hashing(options)),
      (hashing) =>
        pipe(
          draft({ ...job, hashing }),
          TE.bind("subjects", ({ files }) => stage(options, () => hashing.subjects(files))),
        ),
      (hashing) => stage({}, () => hashing.stop()),
    ),
    TE.bind("passed", ({ subjects, predicate, taskIsGuess }) =>
      checkFresh(statementOf(subjects, predicate, { sources, taskIsGuess })),
    ),
    TE.bind("signed", ({ passed }) => signChecked(passed, key, options)),
    TE.map(({ signed, notes }) => ({ ...signed, notes: [...new Notes([...before, ...notes])] })),
  );
}

export function certify(job: Job): Stage<Signed> {
  return pipe(
    optionsLike(job.options),
    TE.bindTo("like"),
    TE.bind("local", ({ like }) => localise(job.model, like.options)),
    TE.flatMap(({ like, local: { model, options, sources, notes } }) =>
      certifyLocal({ ...job, model, options }, { ...originOf(model, options).sources, ...sources }, [
        ...like.notes,
        ...notes,
      ]),
    ),
  );
}
