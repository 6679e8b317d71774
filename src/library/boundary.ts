/** Between the parts, an expected failure is a value. */
import * as TE from "fp-ts/lib/TaskEither.js";
import type { Failure } from "../../checker/index.js";
import { refuse, toFailure } from "../base/errors.js";
import type { Result, Watch } from "./types.js";

export type Phase<T> = TE.TaskEither<Failure, T>;

/** Runs one part, unless the caller has given up. */
export function phase<T>({ signal }: Watch, work: () => T | Promise<T>): Phase<T> {
  return TE.tryCatch(async () => {
    if (signal?.aborted) refuse("aborted", "The work was aborted.");
    return work();
  }, toFailure);
}

/** Runs the work, and gives its outcome in a form that needs no knowledge of fp-ts. */
export const settle = <T extends { ok: true }>(work: Phase<T>): Promise<Result<T>> => TE.toUnion(work)();

export function withOptions<O, T extends { ok: true }>(
  decode: (options: unknown) => O,
  options: unknown,
  work: (valid: O) => Phase<T>,
): Promise<Result<T>> {
  const decoded = phase({}, () => decode(options));
  return settle(TE.flatMap(decoded, work));
}
