import { asOption, type Mention, type Phrase, phrase, spell, type WayOut } from "./phrase.js";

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
  | "recount"
  | "usage"
  | "unreadable"
  | "version"
  | "aborted"
  | "internal";

export interface Problem {
  code: ErrorCode;
  message: string;
  /** The node, step, field or file, or the flag of the option at fault. */
  at: string;
  /** The options that the message names, for a front end that offers them in its own way. */
  wayOut?: readonly WayOut[];
}

/** A problem that no front end has worded yet. */
export interface Objection {
  code: ErrorCode;
  message: Phrase;
  at: string | Mention;
}

/** Thrown inside the checker, and caught at its entry. */
export class Rejection extends Error {
  constructor(
    readonly code: ErrorCode,
    readonly text: Phrase,
    readonly at: Objection["at"] = "",
  ) {
    super(spell(text, asOption));
  }
}

export const usage = (at: Objection["at"], message: Phrase): Rejection => new Rejection("usage", message, at);

/** Rejects the proof. The nearest `located` says where, unless `at` does. */
export function refuse(message: string, at?: string): never {
  throw new Rejection("proof", message, at);
}

/** Gives a place, and what was being done there, to a rejection that has no place yet. */
export function locate(error: unknown, at: string, doing: string): unknown {
  if (!(error instanceof Rejection) || error.at) return error;
  return new Rejection(error.code, phrase`${doing}: ${error.text}`, at);
}

export function located<T>(at: string, doing: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw locate(error, at, doing);
  }
}
