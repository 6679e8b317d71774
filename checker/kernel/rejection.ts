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
