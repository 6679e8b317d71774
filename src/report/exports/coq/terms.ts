/** Coq's terms. Whatever comes from a certificate passes through here, as a number or as one of a fixed list of words. */
import { refuse } from "../../../base/errors.js";

/** The statement may be one that no checker has passed. */
const unwritable = (what: string): never =>
  refuse("proof", `The certificate has ${what} that its format doesn't allow. \`tamecert verify\` names it.`);

export const whole = (value: string | number): string =>
  /^\d+$/.test(String(value)) ? String(value) : unwritable("a count");

/** Coq reads a decimal as an exact fraction. */
export function decimal(value: string): string {
  if (!/^-?\d+(\.\d+)?(e[+-]?\d{1,4})?$/.test(value)) unwritable("a number");
  return value.startsWith("-") ? `(${value})` : value;
}

export const digest = (value: string): string => (/^[0-9a-f]{64}$/.test(value) ? value : unwritable("a digest"));

/** The constructors of proofs/Names.v, as the format spells them. */
export const WORDS = {
  Value: `right wrong answer-is answer-is-not label-is label-is-not label-or-answer-is in-top-k within covered passed
    agreed brier absolute-error squared-error grade misranked calibration`.split(/\s+/),
  Whose: ["model", "champion", "difference", "differs", "wins"],
  Weighted: ["no", "value", "complement"],
  Metric: `accuracy error top-k selection-rate recall specificity false-positive-rate precision npv f1 balanced-accuracy
    macro-f1 auc brier calibration-error mae rmse within coverage pass-rate mean-grade agreement`.split(/\s+/),
  Across: ["least", "greatest", "gap", "ratio"],
  Rule: `rate mean ranking calibration unbounded range complement signed positive-part f1 root times scale average
    difference ratio share least greatest paired`.split(/\s+/),
};

export const word = (type: keyof typeof WORDS, value: string): string =>
  WORDS[type].includes(value) ? `${type}.${value.replaceAll("-", "_")}` : unwritable("a name");

export const optional = <T>(value: T | null | undefined, term: (value: T) => string): string =>
  value === null || value === undefined ? "None" : `(Some ${term(value)})`;

export const natural = (value: number): string => `${whole(value)}%N`;

export const indented = (text: string): string => text.replace(/^/gm, "  ");

/** A longer list overflows the stack of Coq's parser. */
const LONGEST_LIST = 200;

export function list(items: readonly string[]): string {
  if (items.length === 0) return "[]";
  if (items.length <= LONGEST_LIST) return `[\n${indented(items.join(";\n"))}]`;
  const runs = Array.from({ length: Math.ceil(items.length / LONGEST_LIST) }, (_, run) =>
    list(items.slice(run * LONGEST_LIST, (run + 1) * LONGEST_LIST)),
  );
  return `(concat ${list(runs)})`;
}

export function record(fields: Record<string, string | boolean>): string {
  const lines = Object.entries(fields).map(([name, value]) => `${name} := ${value};`);
  return `{|\n${indented(lines.join("\n"))}\n|}`;
}
