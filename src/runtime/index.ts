/** Opens a model of any format that can be run. */

import { phrase } from "../../checker/base/index.js";
import { refuse, unlessRefused } from "../base/errors.js";
import { quoted } from "../base/wording.js";
import { openEntry } from "../import/entry.js";
import { importers } from "../import/formats.js";
import { huggingface, releaseFiles } from "../import/huggingface/index.js";
import { loadModel } from "../import/index.js";
import { onnx } from "../import/onnx/index.js";
import { option } from "../options/table.js";
import { boosterRunner } from "./booster.js";
import { openBooster } from "./boosters/index.js";
import { onnxRunner } from "./onnx/index.js";
import { transformersRunner } from "./transformers/index.js";
import type { Runner, RunOptions } from "./types.js";

/** `name` is the subject's name for a model given as bytes. Throws a Refusal. */
export function openRunner(model: string | Uint8Array, options: RunOptions & { name?: string }): Runner {
  const entry = openEntry(model, options.name);
  const importer = importers.find((candidate) => candidate.matches(entry));
  if (importer === huggingface && typeof model === "string") {
    // Only an adapter is run on its base.
    const files = unlessRefused("base", () => releaseFiles(model, options.base)) ?? releaseFiles(model);
    return transformersRunner(importer.format, files, options);
  }
  if (importer === onnx) return onnxRunner(entry, options);
  const booster = entry.file && openBooster(entry);
  if (booster) return boosterRunner(booster, entry.file!, options);
  // The importer says best what such a file is.
  const format = importer?.format ?? loadModel(model).record.format;
  const name = entry.file?.name ?? String(model);
  const message = phrase`${quoted(name)} is in the ${format} format, which has no runtime here. Data can be run through ONNX, XGBoost, LightGBM and Hugging Face folders. Leave out ${option("test")} and ${option("train")} to certify it without data.`;
  return refuse("unsupported", message, name);
}
