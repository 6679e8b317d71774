import type { ErrorCode, Failure, Problem } from "../checker/index.js";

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
  const cause = error instanceof Error ? error.message : String(error);
  const message = `tamecert failed unexpectedly: ${cause}. This is a bug; please report it with the command and the model.`;
  return { ok: false, errors: [{ code: "internal", message, at: "" }] };
}
