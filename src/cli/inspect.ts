import type { Command } from "commander";
import { printableJson } from "../../checker/base/index.js";
import { asFlag } from "../../checker/text/index.js";
import { describeImport } from "../library/model.js";
import type { LoadedModel } from "../model/importer.js";
import { IMPORT } from "../options/table.js";
import { inspect } from "../pipeline/index.js";
import { describeModel } from "../report/inspection.js";
import { examples, optionsOf, withFlags } from "./flags.js";
import { conclude } from "./terminal.js";

function print(loaded: LoadedModel, json: boolean | undefined): void {
  const [model, assumed] = [describeImport(loaded, asFlag), [...loaded.draft.dimensions.assumed]];
  const hasGlobs = loaded.draft.globs.length > 0;
  console.log(json ? printableJson({ ...model, assumedDims: assumed }) : describeModel(model, assumed, hasGlobs));
}

const inspectModel = (path: string, flags: { json?: boolean }): Promise<void> =>
  conclude(inspect(path, optionsOf(IMPORT, flags)), (loaded) => print(loaded, flags.json), flags);

export function addInspect(program: Command): void {
  const command = program
    .command("inspect")
    .description("show a model's inputs, dimensions and outputs, and whether each stored tensor is counted")
    .argument("<model>");
  withFlags(command, IMPORT)
    .option("--json", "print it as JSON")
    .addHelpText("after", examples("inspect model.onnx", "inspect bert-folder --frozen '*' --trainable 'classifier.*'"))
    .action(inspectModel);
}
