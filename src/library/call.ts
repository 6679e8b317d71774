/** A stage as a plain promise, so that a caller needs no knowledge of fp-ts. */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { asOption, type Failure, type Phrase, type Rejected, spell, worded } from "../../checker/base/index.js";
import { decodeOptions } from "../options/calls.js";
import type { Table, Values } from "../options/table.js";
import { type Stage, stage } from "../pipeline/stage.js";

export const outcomeOf = <R extends { ok: boolean }>(work: Stage<R>): Promise<R | Failure> =>
  TE.toUnion(TE.mapLeft((failure: Rejected) => worded(failure, asOption))(work))();

export function call<T extends Table, R extends { ok: boolean }>(
  table: T,
  options: unknown,
  work: (valid: Values<T>) => Stage<R>,
): Promise<R | Failure> {
  return pipe(
    stage({}, () => decodeOptions(table, options)),
    TE.flatMap(work),
    outcomeOf,
  );
}

/** A stage's outcome as the library gives it. */
export const success = <T extends { notes: readonly Phrase[] }>(
  outcome: T,
): Omit<T, "notes"> & { ok: true; notes: string[] } => ({
  ok: true,
  ...outcome,
  notes: outcome.notes.map((note) => spell(note, asOption)),
});
