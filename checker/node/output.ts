import { reasonOf } from "./read.js";

/**
 * Makes a failed write to standard output fail the command, as a lost verdict must not pass for a good one. A reader
 * such as `head` may close the pipe early: the work then goes on, and the exit status is still the work's own.
 */
export function guardOutput(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE" || error.code === "ERR_STREAM_DESTROYED") return;
    process.stderr.write(`error: Can't write to standard output: ${reasonOf(error)}. [usage]\n`);
    process.exit(2);
  });
  process.stderr.on("error", () => {});
}
