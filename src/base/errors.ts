import { type ErrorCode, type Failure, type Problem, Rejection } from "../../checker/engine.js";

/** An expected failure. It is thrown inside a part, and becomes a value at the part's boundary. */
export class Refusal extends Error {
  constructor(readonly problems: readonly Problem[]) {
    super(problems.map((problem) => problem.message).join("\n"));
  }
}

export function refuse(code: ErrorCode, message: string, at = ""): never {
  throw new Refusal([{ code, message, at }]);
}

export function toFailure(error: unknown): Failure {
  if (error instanceof Refusal) return { ok: false, errors: error.problems };
  if (error instanceof Rejection)
    return { ok: false, errors: [{ code: error.code, message: error.message, at: error.at }] };
  const cause = error instanceof Error ? error.message : String(error);
  const message = `tamecert failed unexpectedly: ${cause}. This is a bug; please report it with the command and the model.`;
  return { ok: false, errors: [{ code: "internal", message, at: "" }] };
}
