import { asOption, worded } from "../../checker/base/index.js";
import { toRejected } from "../../src/base/errors.js";
import type { StoredTensor } from "../../src/import/onnx/proto/tensor.js";
import { type DataType, isFloat } from "../../src/import/onnx/types.js";
import type { PlainTensor } from "../../src/model/request.js";
import { runModel } from "../../src/pipeline/run.js";
import { sameShape, showShape } from "../../src/program/shape.js";
import type { Case } from "./cases.js";

/** `failed` is a wrong value, or any error other than `unsupported`. `skipped` has NaN or ∞ in its data. */
export const VERDICTS = ["matched", "refused", "failed", "skipped"] as const;

export interface Judgement {
  name: string;
  verdict: (typeof VERDICTS)[number];
  detail?: string;
}

/** The evaluator is binary64, and the expected values were rounded to their type at each step. Integers must be equal. */
const RELATIVE: Partial<Record<DataType, number>> = { float16: 4e-3, bfloat16: 2 ** -6 };
const USUAL_RELATIVE = 1e-3;

function isClose(got: number, wanted: number, type: DataType): boolean {
  const relative = isFloat(type) ? (RELATIVE[type] ?? USUAL_RELATIVE) : 0;
  return Math.abs(got - wanted) <= relative * (Math.abs(wanted) + 0.01);
}

function differenceOf(name: string, got: PlainTensor | undefined, wanted: StoredTensor): string | undefined {
  if (!got) return `${name} is missing`;
  if (!sameShape(got.shape, wanted.shape)) return `${name} is ${showShape(got.shape)}, not ${showShape(wanted.shape)}`;
  const values = wanted.data.values();
  const at = values.findIndex((value, index) => !isClose(Number(got.data[index] ?? NaN), value, wanted.dataType));
  return at < 0 ? undefined : `${name}[${at}] is ${got.data[at]}, not ${values[at]}`;
}

function compare(given: Case): Omit<Judgement, "name"> {
  const [inputs, outputs] = [given.inputs(), given.outputs()];
  const isReal = (tensor: StoredTensor): boolean => tensor.data.values().every(Number.isFinite);
  if (![...inputs.values(), ...outputs.values()].every(isReal)) return { verdict: "skipped" };
  const feeds = [...inputs].map(([name, { shape, data }]) => [name, { shape, data: Array.from(data.values()) }]);
  const got = runModel(given.model, Object.fromEntries(feeds));
  const detail = [...outputs].map(([name, wanted]) => differenceOf(name, got[name], wanted)).find(Boolean);
  return { verdict: detail ? "failed" : "matched", detail };
}

/** Runs a case through the same function as `tamecert run`. */
export function judge(given: Case): Judgement {
  try {
    return { name: given.name, ...compare(given) };
  } catch (error) {
    const { errors } = worded(toRejected(error), asOption);
    const other = errors.find(({ code }) => code !== "unsupported");
    const detail = other ? `${other.code}: ${other.message}` : errors[0]!.message;
    return { name: given.name, verdict: other ? "failed" : "refused", detail };
  }
}
