import { basename } from "node:path";
import { type Folder, fileSource, isFolderAt, type Source } from "../base/source.js";
import { openEntry } from "../import/entry.js";
import { huggingface, releaseFiles } from "../import/huggingface/index.js";
import { onnx } from "../import/onnx/index.js";
import { readRelease } from "../runtime/onnx/graph.js";
import { PREPROCESSOR } from "../runtime/preprocess/image-processor.js";
import { TOKENIZER } from "../runtime/preprocess/tokenizer.js";
import { attempt } from "./stage.js";

/** What an ONNX model of texts or images is run with. These are subjects, so they cost bits unless the reference has them. */
function settingsIn(folder: Folder | undefined): Source[] {
  const names = folder?.list() ?? [];
  if (!names.includes(TOKENIZER) && !names.includes(PREPROCESSOR)) return [];
  const known = ["config.json", PREPROCESSOR, TOKENIZER, "tokenizer_config.json"];
  return known.filter((name) => names.includes(name)).map((name) => folder!.open(name));
}

/** A reference's files, the main one first: a folder's release, an ONNX model with what it is run with, or any other file alone. */
export function referenceFiles(path: string | undefined): Source[] {
  if (path === undefined) return [];
  if (isFolderAt(path)) return releaseFiles(path);
  const file = fileSource(path, basename(path));
  const asModel = attempt(() => {
    const entry = openEntry(path);
    if (!onnx.matches(entry) || huggingface.matches(entry)) return [file];
    return [...readRelease(entry).files, ...settingsIn(entry.folder)];
  });
  return asModel._tag === "Right" ? asModel.right : [file];
}
