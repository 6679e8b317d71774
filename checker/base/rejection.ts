/** The stable list of error codes, shared by the checker, the library and the command line. */
export type ErrorCode =
  | "unsupported"
  | "unprovable"
  | "parameters"
  | "signature"
  | "proof"
  | "limit"
  | "digest"
  | "condition"
  | "policy"
  | "import"
  | "usage"
  | "unreadable"
  | "version"
  | "aborted"
  | "internal";

export interface Problem {
  code: ErrorCode;
  message: string;
  /** The node, step, field or file. */
  at: string;
}

/** Thrown inside the checker, and caught at its entry. */
export class Rejection extends Error implements Problem {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly at: string = "",
  ) {
    super(message);
  }
}

/** Rejects the proof. The nearest `located` says where, unless `at` does. */
export function refuse(message: string, at?: string): never {
  throw new Rejection("proof", message, at);
}

/** Gives a place, and what was being done there, to a rejection that has no place yet. */
export function locate(error: unknown, at: string, doing: string): unknown {
  if (!(error instanceof Rejection) || error.at) return error;
  return new Rejection(error.code, `${doing}: ${error.message}`, at);
}

export function located<T>(at: string, doing: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw locate(error, at, doing);
  }
}
