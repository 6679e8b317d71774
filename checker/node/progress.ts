import { showBytes } from "../base/numbers.js";
import type { Progress } from "../base/watch.js";

const WIDTH = 78;
/** In a log, which can't be drawn over, long work gets a line this often. */
const LOGGED_EVERY_MS = 10_000;

function lineOf({ done, total, activity }: Progress): string {
  const filled = Math.min(20, Math.floor((20 * done) / total));
  const bar = `[${"#".repeat(filled).padEnd(20)}]`;
  if (activity !== undefined) return `${bar} ${activity}`;
  return `Hashing ${bar} ${showBytes(BigInt(done))} of ${showBytes(BigInt(total))}`;
}

/** On standard error. A terminal gets a bar that is wiped once it is full. */
export function progressOnTerminal(): (progress: Progress) => void {
  let logged = Date.now();
  return (progress) => {
    const line = progress.done < progress.total ? lineOf(progress) : "";
    if (process.stderr.isTTY) process.stderr.write(`\r${line.slice(0, WIDTH).padEnd(WIDTH)}\r`);
    else if (line && progress.activity !== undefined && Date.now() - logged >= LOGGED_EVERY_MS) {
      logged = Date.now();
      process.stderr.write(`${line}\n`);
    }
  };
}
