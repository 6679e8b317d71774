/** The CPU time of a command's main thread, on Linux. It is what a user waits on an idle machine, and a busy one can tell it. */
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import type { Command, Usage } from "./measure.js";

export const canTimeMainThread = existsSync("/proc/self/schedstat");

/** With an empty environment. A child that has ended keeps its figures until our event loop turns, so this never yields. */
function mainThreadSeconds([program, ...words]: Command): number {
  const { pid } = spawn(program, words, { env: {}, stdio: "ignore" });
  const read = (name: string): string => readFileSync(`/proc/${pid}/${name}`, "utf8");
  while (!/^State:\s+Z/m.test(read("status"))) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  return Number.parseInt(read("schedstat"), 10) / 1e9;
}

/** The median of each. They take turns. */
export function mainThreadTimes(commands: readonly Command[], runs: number): Usage[] {
  const rounds = Array.from({ length: runs }, () => commands.map(mainThreadSeconds));
  return commands.map((_, index) => ({
    seconds: rounds.map((round) => round[index]!).sort((a, b) => a - b)[runs >> 1]!,
  }));
}
