/** Import, derive, measure, hash, check, sign. */

import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { type Phrase, phrase } from "../../checker/base/index.js";
import type { Sources } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import type { SigningKey } from "../certificate/keys.js";
import { statementOf } from "../certificate/statement.js";
import { Hashing } from "../certificate/subjects.js";
import { Notes } from "../model/notes.js";
import { EVIDENCE, EVIDENCE_ONLY, option } from "../options/table.js";
import { checkFresh } from "./check.js";
import { type Drafted, type Drafting, draftEvidenceOnly, draftProof, draftWithEvidence } from "./draft.js";
import { localise } from "./hub.js";
import { optionsLike } from "./like.js";
import { planned } from "./planned.js";
import { withSets } from "./sets.js";
import { type Signed, signChecked } from "./sign.js";
import { type Stage, stage } from "./stage.js";

export interface Job extends Omit<Drafting, "hashing" | "plan" | "origin"> {
  key: SigningKey | undefined;
}

type Name = keyof typeof EVIDENCE | keyof typeof EVIDENCE_ONLY;

function demandUsed({ options, plan }: Drafting): void {
  const { test, train } = options;
  const demand = (name: Name, holds: boolean, needs: Phrase): void => {
    if (options[name] !== undefined && options[name] !== false && !holds)
      refuse("usage", phrase`${option(name)} needs ${needs}.`, option(name));
  };
  const either = phrase`${option("test")} or ${option("train")}`;
  for (const name of Object.keys({ ...EVIDENCE, ...EVIDENCE_ONLY }) as Name[])
    demand(name, (test ?? train) !== undefined, either);
  demand("reference", train !== undefined, option("train"));
  demand("tries", test !== undefined, option("test"));
  demand("champion", test !== undefined, option("test"));
  demand("plan", test !== undefined || !plan.metrics, phrase`${option("test")} for its metrics`);
  demand("predictions", test === undefined || train === undefined, phrase`just one of ${either}`);
}

function draft(drafting: Drafting): Stage<Drafted> {
  const { options, origin, plan } = drafting;
  const { evidenceOnly, test, train } = options;
  const opening = evidenceOnly && ({ opens: "never", opensChampion: "never" } as const);
  const withData = evidenceOnly ? draftEvidenceOnly : draftWithEvidence;
  return pipe(
    stage(options, () => demandUsed(drafting)),
    TE.flatMap(() =>
      (test ?? train) === undefined
        ? draftProof(drafting)
        : withSets({ ...options, origin, plan, choice: options, ...opening }, (sets) => withData(drafting, sets)),
    ),
  );
}

function certifyLocal(
  job: Job & Omit<Drafting, "hashing">,
  sources: Sources,
  before: readonly Phrase[],
): Stage<Signed> {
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
    TE.bind("settled", ({ like, local }) =>
      stage(job.options, () => planned(local.model, local.options, like.earlier)),
    ),
    TE.flatMap(({ like, local: { model, sources, notes }, settled }) =>
      certifyLocal({ ...job, model, ...settled }, { ...settled.origin.sources, ...sources }, [...like.notes, ...notes]),
    ),
  );
}
