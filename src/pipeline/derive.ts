/** From a program to its proof and claims. */
import * as E from "fp-ts/lib/Either.js";
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { type Phrase, phrase, type Rejected } from "../../checker/base/index.js";
import type { Claims, Predicate, Proof } from "../../checker/format/index.js";
import { type Analysis, analyse } from "../../checker/kernel/index.js";
import { rejected } from "../base/errors.js";
import { grouped } from "../base/wording.js";
import { claimsOf, type Wanted, wantedOf } from "../claims/claims.js";
import { bestReparameterising } from "../claims/reparameterise.js";
import { lossTests, type Tally, tallyUp } from "../claims/tally.js";
import { proofOf, provable } from "../derive/proof.js";
import type { LoadedModel } from "../model/importer.js";
import { type PlannedTask, planTask } from "../model/task.js";
import type { DeriveOptions } from "../options/calls.js";
import { option } from "../options/table.js";
import type { Program } from "../program/node.js";
import { attempt, type Outcome, type Stage, stage } from "./stage.js";

export interface Proved {
  proof: Proof;
  analysis: Analysis;
  tally: Tally;
  claims: Claims;
}

export interface Derived extends Proved {
  predicate: Predicate;
  taskIsGuess: boolean;
  notes: readonly Phrase[];
}

export function prove(given: Program, task: PlannedTask, wanted: Wanted): Outcome<Proved> {
  return pipe(
    attempt(() => provable(given)),
    E.flatMap((program) => attempt(() => bestReparameterising(program, task))),
    E.bindTo("program"),
    E.bind("proof", ({ program }) => attempt(() => proofOf(program, task))),
    E.bind("analysis", ({ proof }) => attempt(() => analyse(proof))),
    E.bind("tally", ({ program }) => attempt(() => tallyUp(lossTests(program, task)))),
    E.bind("claims", ({ analysis, tally }) => attempt(() => claimsOf(analysis, tally, wanted))),
  );
}

function tooFewParameters({ parameters }: Claims, expected: number | bigint): Rejected {
  const message = phrase`${grouped(parameters)} parameters are counted, fewer than the ${grouped(BigInt(expected))} expected. \`tamecert inspect\` shows what is held fixed, and ${option("trainable")} counts it.`;
  return rejected("parameters", message, option("expectParameters"));
}

const HOLDOUT_NOTE = phrase`Nobody can check what ${option("holdout")} states, and no gate takes it. With ${option("test")}, the loss is measured here and an auditor can count again.`;

export function derive(model: LoadedModel, options: DeriveOptions): Stage<Derived> {
  const { expectParameters = 0 } = options;
  return pipe(
    stage(options, () => planTask(model, options)),
    TE.bind("proved", ({ program, task }) => TE.fromEither(prove(program, task, wantedOf(options)))),
    TE.filterOrElse(
      ({ proved }) => proved.analysis.parameters >= BigInt(expectParameters),
      ({ proved }) => tooFewParameters(proved.claims, expectParameters),
    ),
    TE.map(({ proved, guess, notes }) => ({
      ...proved,
      taskIsGuess: guess !== undefined,
      // A reader meets the claims before the long derivation.
      predicate: { import: model.record, claims: proved.claims, ...proved.proof },
      notes: [...model.draft.notes, ...notes, ...(options.holdout ? [HOLDOUT_NOTE] : [])],
    })),
  );
}
