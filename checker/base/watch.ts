import { Rejection } from "./rejection.js";

export interface Progress {
  /** Bytes hashed so far, of `total`. */
  done: number;
  total: number;
}

/** How a caller follows long work, and stops it. */
export interface Watch {
  /** Called while files are hashed. */
  onProgress?: (progress: Progress) => void;
  /** Ends the work with the error `aborted`. */
  signal?: AbortSignal;
}

export function demandNotAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new Rejection("aborted", "Stopped before the end, as asked.");
}
