/** A plan as a person writes it. Each mistake gets its path, and the nearest right word. */
import { suggestion } from "../base/nearest.js";
import { phrase } from "../base/phrase.js";
import { Rejection, usage } from "../base/rejection.js";
import { inputLimits } from "../format/limits.js";
import type { Metric, Plan } from "../format/types.js";
import { ambiguityIn, isUtf16 } from "../input/json.js";
import { METRIC_WORDS } from "../kernel/results/metrics.js";
import { checkPlan } from "../kernel/results/plan.js";

export const PLAN_FILE_BYTES = 4 * 2 ** 20;

/** Gives the value as a certificate spells it, or `undefined` for one that a certificate leaves out. */
type Reader = (value: unknown, path: string) => unknown;

function mistake(path: string, what: string, value: unknown): never {
  const kind = Array.isArray(value) ? "a list" : "an object";
  const shown = typeof value === "string" ? JSON.stringify(value.slice(0, 80)) : String(value);
  const found = value === undefined ? "missing" : value && typeof value === "object" ? kind : shown;
  throw usage(path, `${path || "it"} must be ${what}, and is ${found}.`);
}

const text: Reader = (value, path) =>
  typeof value === "string" && value.length <= inputLimits.text ? value : mistake(path, "a string", value);
const number: Reader = (value, path) => (Number.isFinite(value) ? String(value) : mistake(path, "a number", value));
const whole: Reader = (value, path) => (Number.isSafeInteger(value) ? value : mistake(path, "a whole number", value));
const label: Reader = (value, path) =>
  typeof value === "boolean" || Number.isFinite(value) ? String(value) : text(value, path);
const unread: Reader = (value, path) => void text(value, path);

const oneOf =
  (words: readonly string[]): Reader =>
  (value, path) => {
    const word = text(value, path) as string;
    if (words.includes(word)) return word;
    throw usage(path, `${path} can't be "${word.slice(0, 80)}". ${suggestion(word, words)}`);
  };

const list =
  (item: Reader): Reader =>
  (value, path) =>
    Array.isArray(value)
      ? Array.from(value, (each, index) => item(each, `${path}[${index}]`))
      : mistake(path, "a list, in square brackets", value);

function entriesOf(value: unknown, path: string): [string, unknown][] {
  if (Object.prototype.toString.call(value) !== "[object Object]") mistake(path, "an object", value);
  return Object.entries(value as object).filter(([, each]) => each !== undefined);
}

const inside = (path: string, key: string): string => (path ? `${path}.${key}` : key);

const dictionary =
  (entry: Reader): Reader =>
  (value, path) =>
    Object.fromEntries(entriesOf(value, path).map(([key, each]) => [key, entry(each, inside(path, key))]));

/** Its fields come out in one order, however they were written. */
const record =
  (fields: Readonly<Record<string, Reader>>, required: readonly string[]): Reader =>
  (value, path) => {
    const given = new Map(entriesOf(value, path));
    const unknown = [...given.keys()].find((key) => !Object.hasOwn(fields, key));
    if (unknown !== undefined) {
      const at = inside(path, unknown.slice(0, 80));
      throw usage(at, `${at} is no field of a plan. ${suggestion(unknown, Object.keys(fields))}`);
    }
    const read = Object.entries(fields)
      .filter(([key]) => given.has(key) || required.includes(key))
      .map(([key, reader]) => [key, reader(given.get(key), inside(path, key))]);
    return Object.fromEntries(read.filter(([, each]) => each !== undefined));
  };

const METRIC: Record<keyof Metric | "description", Reader> = {
  metric: oneOf(METRIC_WORDS),
  class: label,
  k: whole,
  prevalence: number,
  absolute: number,
  relative: number,
  grade: text,
  by: list(text),
  groups: list(list(label)),
  across: oneOf(["least", "greatest", "gap", "ratio"]),
  versus: oneOf(["champion"]),
  atLeast: number,
  atMost: number,
  description: unread,
};

const PLAN: Record<keyof Plan | "tamecert" | "$schema" | "description", Reader> = {
  tamecert: (value, path) => (value === "plan/1" ? undefined : mistake(path, '"plan/1"', value)),
  $schema: unread,
  description: unread,
  task: oneOf(["binary", "multiclass", "regression"]),
  output: text,
  label: text,
  classes: list(label),
  positive: label,
  features: list(text),
  drop: list(text),
  dims: dictionary(whole),
  encoding: text,
  missing: number,
  threshold: number,
  championThreshold: number,
  loss: text,
  scale: number,
  delta: number,
  tries: whole,
  by: list(text),
  unit: text,
  weight: record({ column: text, max: number }, ["column", "max"]),
  bands: dictionary(list(number)),
  metrics: (value, path) => {
    const metrics = list(record(METRIC, ["metric"]))(value, path) as unknown[];
    return metrics.length > 0 ? metrics : undefined;
  },
};

/** `name` says where it came from, such as its file's name. */
export function readPlan(given: unknown, name: string): Plan {
  try {
    const plan = record(PLAN, ["tamecert"])(given, "") as Plan;
    checkPlan(plan);
    return plan;
  } catch (error) {
    throw error instanceof Rejection ? usage(error.at || name, phrase`In ${name}, ${error.text}`) : error;
  }
}

function textOf(bytes: Uint8Array): string {
  const encoding = isUtf16(bytes) ? (bytes[0] === 0xff ? "utf-16le" : "utf-16be") : "utf-8";
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

export function parsePlan(bytes: Uint8Array, name: string): Plan {
  const refused = (why: string): Rejection => usage(name, `${name} can't be read as a plan: ${why}.`);
  if (bytes.length > PLAN_FILE_BYTES) throw refused(`it passes the limit of ${PLAN_FILE_BYTES} bytes`);
  let value: unknown;
  let ambiguity: string | undefined;
  try {
    const text = textOf(bytes);
    value = JSON.parse(text);
    ambiguity = ambiguityIn(text);
  } catch (error) {
    if (error instanceof SyntaxError) throw refused(`it is not valid JSON (${error.message})`);
    throw refused(error instanceof Rejection ? "it is too deeply nested or too large" : "it is not UTF-8 text");
  }
  if (ambiguity) throw refused(ambiguity);
  return readPlan(value, name);
}
