/** transformers loads every weight in one type, and rounds those that are stored in another. */
import * as t from "io-ts";
import { refuse } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import type { Config } from "../../../networks/config.js";
import type { ElementType } from "../../../program/element-type.js";
import { numbersOf } from "../../../weights/encodings.js";
import type { FileTensor } from "../../../weights/safetensors.js";
import type { WeightFiles } from "../files/weight-files.js";

const FLOATS = {
  float64: { fractionBits: 52, lowest: -1022, highest: 1023 },
  float32: { fractionBits: 23, lowest: -126, highest: 127 },
  float16: { fractionBits: 10, lowest: -14, highest: 15 },
  bfloat16: { fractionBits: 7, lowest: -126, highest: 127 },
} as const;

export type Float = keyof typeof FLOATS;

const isFloat = (type: unknown): type is Float => typeof type === "string" && Object.hasOwn(FLOATS, type);

const TORCH_NAMES: Readonly<Record<string, Float>> = { double: "float64", float: "float32", half: "float16" };

/** The config's type; else the index's; else that of the first file's first tensor, by name. */
export function loadingType(config: Config, weights: WeightFiles | undefined): Float {
  const [declared = weights?.dtype] = ["dtype", "torch_dtype"].flatMap((key) => config.optional(key, t.string) ?? []);
  if (declared === undefined) {
    const floats = weights?.tensors.filter(({ encoding }) => isFloat(encoding.type)) ?? [];
    const [first] = floats
      .filter(({ source }) => source === floats[0]!.source)
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    return (first?.encoding.type as Float | undefined) ?? "float32";
  }
  const name = String(declared).replace(/^torch\./, "");
  const type = TORCH_NAMES[name] ?? name;
  if (isFloat(type)) return type;
  return config.refuse("dtype", `is ${quoted(name)}, which is not one of ${Object.keys(FLOATS).join(", ")}.`);
}

function holds(type: Float, value: number): boolean {
  if (value === 0 || !Number.isFinite(value)) return true;
  const { fractionBits, lowest, highest } = FLOATS[type];
  const exponent = Math.floor(Math.log2(Math.abs(value)));
  return exponent <= highest && Number.isInteger(value / 2 ** (Math.max(exponent, lowest) - fractionBits));
}

const widens = (from: ElementType, to: Float): boolean =>
  !isFloat(from) ||
  (FLOATS[from].fractionBits <= FLOATS[to].fractionBits && FLOATS[from].highest <= FLOATS[to].highest);

/** Reads the tensor only if its type is wider, and then stops at the first value that would change. */
export function demandUnrounded(tensor: FileTensor, type: Float): void {
  if (widens(tensor.encoding.type, type)) return;
  for (const numbers of numbersOf([tensor])) {
    if (numbers.every((value) => holds(type, value))) continue;
    const wider = tensor.encoding.type === "float64" ? "float64" : "float32";
    const message = `Tensor ${quoted(tensor.name)} is stored as ${tensor.encoding.type}, and transformers rounds it to the model's dtype, ${type}, as it loads it. Set "dtype": "${wider}" in the config, or load the model and save it again.`;
    refuse("unsupported", message, tensor.name);
  }
}
