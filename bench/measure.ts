/** Runs commands as a user would, each in a process of its own, and measures them. */
import { spawnSync } from "node:child_process";

export type Command = readonly [program: string, ...words: string[]];

export interface Usage {
  seconds: number;
  /** Peak resident memory. Undefined where GNU time is missing. */
  megabytes?: number;
}

export interface Method {
  runs: number;
  /** Compare CPU time, which a busy machine disturbs less, and not wall time. */
  cpu: boolean;
}

/** A command, and how it must end for its time to mean anything. */
export interface Trial {
  command: Command;
  status?: number;
  prints?: RegExp;
}

export const succeeds = ([program, ...words]: Command): boolean => spawnSync(program, words).status === 0;

/** On Linux a child's peak starts at its parent's, so the peak is read by a small process in between. */
export const timer = ["time", "gtime"].find((name) => succeeds([name, "-f", "%M", "true"]));

const USAGE = /usage (\S+) (\S+) (\d+)\s*$/;

export function runOnce({ command, status = 0, prints }: Trial, cpu = false): Usage {
  const [program, ...words] = timer ? [timer, "-f", "usage %U %S %M", ...command] : command;
  const start = performance.now();
  const ended = spawnSync(program!, words, { encoding: "utf8", maxBuffer: 2 ** 28 });
  const wall = (performance.now() - start) / 1000;
  if (ended.status !== status || prints?.test(ended.stdout) === false) {
    const said = ended.error?.message ?? `${ended.stdout}${ended.stderr.replace(USAGE, "")}`.trim().slice(0, 600);
    throw new Error(`${command.join(" ")} ended with status ${ended.status}, and said: ${said}`);
  }
  const [, user, system, kibibytes] = USAGE.exec(ended.stderr) ?? [];
  if (!kibibytes) return { seconds: wall };
  return { seconds: cpu ? Number(user) + Number(system) : wall, megabytes: (Number(kibibytes) * 1024) / 1e6 };
}

const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** The median time and the highest peak of each. They take turns, after a round that only warms the file cache. */
export function sideBySide<const Trials extends readonly Trial[]>(
  trials: Trials,
  { runs, cpu }: Method,
): { [Index in keyof Trials]: Usage } {
  const rounds = Array.from({ length: runs + 1 }, () => trials.map((trial) => runOnce(trial, cpu))).slice(1);
  return trials.map((_, index) => {
    const usages = rounds.map((round) => round[index]!);
    const peaks = usages.flatMap(({ megabytes }) => megabytes ?? []);
    return { seconds: median(usages.map(({ seconds }) => seconds)), megabytes: timer ? Math.max(...peaks) : undefined };
  }) as { [Index in keyof Trials]: Usage };
}
