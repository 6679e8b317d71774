/** The testbed for a model of any format that can be compressed. */
import { phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { openEntry } from "../import/entry.js";
import { huggingface } from "../import/huggingface/index.js";
import { onnx } from "../import/onnx/index.js";
import type { Predictor } from "../measure/example-set.js";
import { option } from "../options/table.js";
import { readRelease } from "../runtime/onnx/graph.js";
import type { OnnxSession } from "../runtime/onnx/index.js";
import type { Runner, RunOptions } from "../runtime/types.js";
import { OnnxTestbed } from "./onnx/index.js";
import { storedIn } from "./onnx/stored.js";
import { inSafetensors, TransformersTestbed } from "./transformers/index.js";
import type { Stored, Testbed } from "./types.js";

function referenceTensors(files: readonly Source[]): Stored[] {
  const entry = files[0]?.path === undefined ? undefined : openEntry(files[0].path);
  return entry && onnx.matches(entry) && !huggingface.matches(entry)
    ? storedIn(readRelease(entry))
    : files.flatMap(inSafetensors);
}

export async function openTestbed(
  model: string | Uint8Array,
  runner: Runner,
  { run }: Predictor,
  reference: readonly Source[],
  options: RunOptions & { name?: string },
): Promise<Testbed> {
  if (runner.givesOnlyAnswers)
    refuse("unsupported", "The model gives only a label, and compressing needs its scores. Export it with them.");
  if (runner.format === onnx.format)
    return new OnnxTestbed(
      readRelease(openEntry(model, options.name)),
      run!.session as OnnxSession,
      referenceTensors(reference),
    );
  if (runner.format === huggingface.format)
    return TransformersTestbed.open(runner, run!.features.form, referenceTensors(reference), options);
  const { name } = runner.files[0]!;
  const message = phrase`${quoted(name)} is a booster, and only ONNX models and Hugging Face folders are compressed. Certify it as it is with ${option("train")}; fewer trees and leaves give it a better guarantee.`;
  return refuse("unsupported", message, name);
}
