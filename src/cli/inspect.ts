import type { Command } from "commander";
import { printableJson } from "../../checker/engine.js";
import { Refusal } from "../base/errors.js";
import { UnpinnedDimensions } from "../model/dimensions.js";
import type { Request } from "../model/importer.js";
import { type LoadedModel, loadModel } from "../import/index.js";
import { publish } from "../library/model.js";
import { importOptions, requestOf } from "../library/options.js";
import { describeModel } from "../report/inspection.js";
import { examples, type ImportFlags, importOptionsOf, withImportFlags } from "./flags.js";

/** Lengths that suit most sequences and images. */
const TRIAL_LENGTHS = [8, 1, 64, 224, 512];

/** One inspects a model to learn its dimensions' names, so lengths are tried for any that nothing pins. */
function loadWithTrials(path: string, request: Request): LoadedModel {
  const failures: Refusal[] = [];
  for (const trialLength of [undefined, ...TRIAL_LENGTHS]) {
    try {
      return loadModel(path, { ...request, trialLength });
    } catch (error) {
      if (!(error instanceof (trialLength === undefined ? UnpinnedDimensions : Refusal))) throw error;
      failures.push(error);
    }
  }
  throw new Refusal([...failures[0]!.problems, ...failures[1]!.problems]);
}

function inspect(path: string, flags: ImportFlags & { json?: boolean }): void {
  const loaded = loadWithTrials(path, requestOf(importOptions(importOptionsOf(flags))));
  const [model, assumed] = [publish(loaded), [...loaded.draft.dimensions.assumed]];
  const hasGlobs = loaded.draft.globs.length > 0;
  console.log(flags.json ? printableJson({ ...model, assumedDims: assumed }) : describeModel(model, assumed, hasGlobs));
}

export function addInspect(program: Command): void {
  const command = program
    .command("inspect")
    .description("show a model's inputs, dimensions and outputs, and whether each stored tensor is counted")
    .argument("<model>");
  withImportFlags(command)
    .option("--json", "print it as JSON")
    .addHelpText("after", examples("inspect model.onnx", "inspect bert-folder --frozen '*' --trainable 'classifier.*'"))
    .action(inspect);
}
