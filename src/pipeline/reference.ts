import { basename } from "node:path";
import { fileSource, isFolderAt, type Source } from "../base/source.js";
import { openEntry } from "../import/entry.js";
import { huggingface, releaseFiles } from "../import/huggingface/index.js";
import { onnx } from "../import/onnx/index.js";
import { readRelease } from "../runtime/onnx/graph.js";
import { attempt } from "./stage.js";

/** A reference's files, the main one first: a folder's release, an ONNX model with its data files, or any other file alone. */
export function referenceFiles(path: string | undefined): Source[] {
  if (path === undefined) return [];
  if (isFolderAt(path)) return releaseFiles(path);
  const file = fileSource(path, basename(path));
  const asModel = attempt(() => {
    const entry = openEntry(path);
    return onnx.matches(entry) && !huggingface.matches(entry) ? readRelease(entry).files : [file];
  });
  return asModel._tag === "Right" ? asModel.right : [file];
}
