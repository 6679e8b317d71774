import type { Importer } from "../model/importer.js";
import { importer as architecture } from "./architecture/index.js";
import { gguf } from "./gguf/index.js";
import { huggingface } from "./huggingface/index.js";
import { onnx } from "./onnx/index.js";
import { lightgbm } from "./trees/lightgbm/index.js";
import { xgboost } from "./trees/xgboost/index.js";

/** In the order in which they are tried. ONNX has no magic number, so it comes last. */
export const importers: readonly Importer[] = [huggingface, gguf, architecture, xgboost, lightgbm, onnx];

export const importerOf = (format: string): Importer | undefined =>
  importers.find((importer) => importer.format === format);
