import { type ErrorCode, Rejection } from "./rejection.js";
import type { Failure } from "../verdict/types.js";

/** Anything thrown that is not a `Rejection` is a bug of ours, and never a pass. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Rejection)
    return { ok: false, errors: [{ code: error.code, message: error.message, at: error.at }] };
  return { ok: false, errors: [{ code: "internal", message: `This is a bug in tamecert: ${String(error)}`, at: "" }] };
}

const NO_VERDICT: readonly ErrorCode[] = ["usage", "unreadable", "version", "aborted"];

/** 1: rejected or refused. 2: no verdict, for wrong usage or unreadable input. 3: a bug of ours. */
export function exitStatus({ errors }: Failure): 1 | 2 | 3 {
  if (errors.some(({ code }) => code === "internal")) return 3;
  return errors.some(({ code }) => NO_VERDICT.includes(code)) ? 2 : 1;
}

export function demandNotAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new Rejection("aborted", "Stopped before the end, as asked.");
}
