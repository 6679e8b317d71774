import {
  asOption,
  type ErrorCode,
  type Objection,
  type Phrase,
  type Rejected,
  Rejection,
  rejectedBy,
  spell,
} from "../../checker/base/index.js";

/** An expected failure. It is thrown inside a stage, and becomes a value at the stage's boundary. */
export class Refusal extends Error {
  constructor(readonly problems: readonly Objection[]) {
    super(problems.map(({ message }) => spell(message, asOption)).join("\n"));
  }
}

export function refuse(code: ErrorCode, message: Phrase, at: Objection["at"] = ""): never {
  throw new Refusal([{ code, message, at }]);
}

export const ABORTED = "The work was aborted.";

export function stopIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) refuse("aborted", ABORTED);
}

export const rejected = (code: ErrorCode, message: Phrase, at: Objection["at"] = ""): Rejected => ({
  ok: false,
  errors: [{ code, message, at }],
});

/** Anything thrown that is not a refusal is a bug of ours. */
export function toRejected(error: unknown): Rejected {
  if (error instanceof Refusal) return { ok: false, errors: error.problems };
  if (error instanceof Rejection) return rejectedBy(error);
  const cause = error instanceof Error ? error.message : String(error);
  return rejected(
    "internal",
    `tamecert failed unexpectedly: ${cause}. This is a bug; please report it with the command and the model.`,
  );
}

/** What `work` gives; or undefined if it refuses this option, as one that it has no use for. */
export function unlessRefused<T>(option: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    const at = error instanceof Refusal ? error.problems[0]!.at : "";
    if (typeof at !== "string" && at.option === option) return undefined;
    throw error;
  }
}
