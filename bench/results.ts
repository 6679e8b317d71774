/** Holds measurements against their targets, and writes the table. */
import type { Usage } from "./measure.js";

/** Each is the most that is allowed. With Infinity a ratio is only reported. */
export interface Targets {
  timeRatio?: number;
  memoryRatio?: number;
  seconds?: number;
  megabytes?: number;
  guarantee?: number;
}

export interface Result {
  work: string;
  usage: Usage;
  /** In per cent. */
  guarantee?: number;
  baseline?: { name: string; usage: Usage };
  targets: Targets;
}

interface Comparison {
  value: number | undefined;
  most: number;
  unit: string;
}

const UNITS: Record<keyof Targets, string> = {
  timeRatio: "× the time",
  memoryRatio: "× the memory",
  seconds: " s",
  megabytes: " MB",
  guarantee: "%",
};

const ratio = (part?: number, whole?: number): number | undefined => (part && whole ? part / whole : undefined);

function comparisons({ usage, baseline, guarantee, targets }: Result): Comparison[] {
  const measured = {
    ...usage,
    guarantee,
    timeRatio: ratio(usage.seconds, baseline?.usage.seconds),
    memoryRatio: ratio(usage.megabytes, baseline?.usage.megabytes),
  };
  const names = Object.keys(targets) as (keyof Targets)[];
  return names.map((name) => ({ value: measured[name], most: targets[name]!, unit: UNITS[name] }));
}

export const isMissed = (result: Result): boolean =>
  comparisons(result).some(({ value, most }) => value !== undefined && value > most);

const figure = (value: number): string => value.toFixed(value < 20 ? 2 : 0);

const showUsage = ({ seconds, megabytes }: Usage): string =>
  `${seconds.toFixed(seconds < 0.095 ? 3 : 2)} s${megabytes === undefined ? "" : `, ${megabytes.toFixed(0)} MB`}`;

function row(result: Result): string[] {
  const { work, usage, baseline } = result;
  const compared = comparisons(result);
  const limits = compared.filter(({ most }) => most < Infinity);
  const isPartial = compared.some(({ value }) => value === undefined);
  return [
    work,
    showUsage(usage),
    baseline ? `${baseline.name}: ${showUsage(baseline.usage)}` : "",
    compared.flatMap(({ value, unit }) => (value && unit.startsWith("×") ? figure(value) + unit : [])).join(", "),
    limits.map(({ most, unit }) => most + unit).join(", "),
    isMissed(result) ? "**missed**" : isPartial ? "memory not measured" : limits.length > 0 ? "met" : "none",
  ];
}

export function table(results: readonly Result[]): string {
  const head = ["work", "took", "against", "ratio", "at most", "target"];
  return [head, head.map(() => "---"), ...results.map(row)].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
