import { basename } from "node:path";
import { phrase } from "../../checker/base/index.js";
import type { Subject } from "../../checker/format/index.js";
import { leaksIn } from "../../checker/verdict/index.js";
import { refuse } from "../base/errors.js";
import { fileSource, isFolderAt, type Source } from "../base/source.js";
import { openEntry } from "../import/entry.js";
import { huggingface, releaseFiles } from "../import/huggingface/index.js";
import { onnx } from "../import/onnx/index.js";
import { option } from "../options/table.js";
import { readRelease } from "../runtime/onnx/graph.js";
import { Settings } from "../runtime/preprocess/settings.js";
import { attempt } from "./stage.js";

/** A reference's files, the main one first: a folder's release, an ONNX model with what it is run with, or any other file alone. */
export function referenceFiles(path: string | undefined): Source[] {
  if (path === undefined) return [];
  if (isFolderAt(path)) return releaseFiles(path);
  const file = fileSource(path, basename(path));
  const asModel = attempt(() => {
    const entry = openEntry(path);
    if (!onnx.matches(entry) || huggingface.matches(entry)) return [file];
    // Settings are subjects, so they cost bits unless the reference has them too.
    return [...readRelease(entry).files, ...new Settings(entry.folder).all()];
  });
  return asModel._tag === "Right" ? asModel.right : [file];
}

/** Against itself any model costs no bits, however much it has memorised. */
export function demandOwnWeights(subjects: readonly Subject[], reference: readonly Subject[]): void {
  const listed = (files: readonly Subject[]): { name: string; sha256: string; size: string }[] =>
    files.map(({ name, digest, annotations }) => ({ name, ...digest, ...annotations }));
  const leak = leaksIn({ subjects: listed(subjects), train: { data: [], reference: listed(reference) } }).train;
  if (!leak) return;
  const message = phrase`${leak} Name the model as it was before training, or leave ${option("reference")} out. If it was never trained on these rows, give them as ${option("test")}.`;
  refuse("usage", message, option("reference"));
}
