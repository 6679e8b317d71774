import { mentionsIn, type Spelling, spell } from "./phrase.js";
import { type ErrorCode, type Objection, type Problem, Rejection } from "./rejection.js";

export interface Failure {
  ok: false;
  errors: readonly Problem[];
}

/** A failure that no front end has worded yet. */
export interface Rejected {
  ok: false;
  errors: readonly Objection[];
}

/** Anything thrown that is not a `Rejection` is a bug of ours, and never a pass. */
export function rejectedBy(error: unknown): Rejected {
  if (error instanceof Rejection)
    return { ok: false, errors: [{ code: error.code, message: error.text, at: error.at }] };
  return { ok: false, errors: [{ code: "internal", message: `This is a bug in tamecert: ${String(error)}`, at: "" }] };
}

/** Programs match on `at`, so it is the same for every front end. */
export function worded({ errors }: Rejected, spelling: Spelling): Failure {
  const problemOf = ({ message, at, ...rest }: Objection): Problem => {
    const wayOut = mentionsIn(message).map(({ flag, ...option }) => option);
    const place = typeof at === "string" ? at : at.flag;
    return { ...rest, message: spell(message, spelling), at: place, ...(wayOut.length > 0 && { wayOut }) };
  };
  return { ok: false, errors: errors.map(problemOf) };
}

const NO_VERDICT: readonly ErrorCode[] = ["usage", "unreadable", "version", "aborted"];

/** 1: rejected or refused. 2: no verdict, for wrong usage or unreadable input. 3: a bug of ours. */
export function exitStatus({ errors }: Rejected): 1 | 2 | 3 {
  if (errors.some(({ code }) => code === "internal")) return 3;
  return errors.some(({ code }) => NO_VERDICT.includes(code)) ? 2 : 1;
}
