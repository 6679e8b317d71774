import { Rejection } from "./rejection.js";

export interface Progress {
  /** Bytes hashed so far, of `total`; or, where there is an `activity`, its share. */
  done: number;
  total: number;
  /** What is being done, if it isn't hashing. */
  activity?: string;
}

/** How a caller follows long work, and stops it. */
export interface Watch {
  /** Called while files are hashed, and during other long work. */
  onProgress?: (progress: Progress) => void;
  /** Ends the work with the error `aborted`. */
  signal?: AbortSignal;
}

export function demandNotAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new Rejection("aborted", "Stopped before the end, as asked.");
}
