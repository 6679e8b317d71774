/** Inside a stage, an expected failure is thrown. Between stages it is a value, which fp-ts carries past the rest. */
import * as E from "fp-ts/lib/Either.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import type { Rejected, Watch } from "../../checker/base/index.js";
import { ABORTED, rejected, toRejected } from "../base/errors.js";

export type Outcome<T> = E.Either<Rejected, T>;
export type Stage<T> = TE.TaskEither<Rejected, T>;

/** Runs a stage that never waits. */
export const attempt = <T>(work: () => T): Outcome<T> => E.tryCatch(work, toRejected);

/** Runs one stage, unless the caller has given up. */
export function stage<T>({ signal }: Watch, work: () => T | Promise<T>): Stage<T> {
  const run = TE.tryCatch(async () => work(), toRejected);
  return async () => (signal?.aborted ? E.left(rejected("aborted", ABORTED)) : run());
}
