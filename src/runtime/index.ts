/** Opens a model of any format that can be run. */
import { phrase } from "../../checker/base/index.js";
import { refuse, unlessRefused } from "../base/errors.js";
import { quoted } from "../base/wording.js";
import { openEntry } from "../import/entry.js";
import { UNOPENED } from "../import/foreign.js";
import { importers } from "../import/formats.js";
import { huggingface, releaseFiles } from "../import/huggingface/index.js";
import { refuseUnknown } from "../import/index.js";
import { onnx } from "../import/onnx/index.js";
import { lightgbm } from "../import/trees/lightgbm/index.js";
import { xgboost } from "../import/trees/xgboost/index.js";
import type { Entry, Importer } from "../model/importer.js";
import { option } from "../options/table.js";
import { boosterRunner } from "./booster.js";
import { openBooster } from "./boosters/index.js";
import { onnxRunner } from "./onnx/index.js";
import { transformersRunner } from "./transformers/index.js";
import type { Runner, RunOptions } from "./types.js";

/** `path` is absent for a model given as bytes. Gives `undefined` if this one can't be run. */
type Runtime = (entry: Entry, options: RunOptions, path: string | undefined) => Runner | undefined;

const booster: Runtime = (entry, options) => boosterRunner(openBooster(entry)!, entry.file!, options);

const transformers: Runtime = (_, options, path) => {
  if (path === undefined) return undefined;
  // Only an adapter is run on its base.
  const files = unlessRefused("base", () => releaseFiles(path, options.base)) ?? releaseFiles(path);
  return transformersRunner(huggingface.format, files, options);
};

/** By the importer that recognises the format. */
const RUNTIMES = new Map<Importer, Runtime>([
  [onnx, onnxRunner],
  [xgboost, booster],
  [lightgbm, booster],
  [huggingface, transformers],
]);

/** `name` is the subject's name for a model given as bytes. Throws a Refusal. */
export function openRunner(model: string | Uint8Array, options: RunOptions & { name?: string }): Runner {
  const entry = openEntry(model, options.name);
  const importer = importers.find((candidate) => candidate.matches(entry)) ?? refuseUnknown(entry, "unsupported");
  const runner = RUNTIMES.get(importer)?.(entry, options, typeof model === "string" ? model : undefined);
  if (runner) return runner;
  const name = entry.file?.name ?? String(model);
  const message = phrase`${quoted(name)} is in the ${importer.format} format, which has no runtime here. Data can be run through ONNX, XGBoost, LightGBM and Hugging Face folders. ${UNOPENED} Or leave out ${option("test")} and ${option("train")} to certify it without data.`;
  return refuse("unsupported", message, name);
}
