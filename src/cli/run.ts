import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { printableJson } from "../../checker/engine.js";
import { readJson } from "../base/json.js";
import { bytesSource, reading } from "../base/source.js";
import { importOptions, requestOf } from "../library/options.js";
import { runModel } from "../pipeline/run.js";
import { examples, type ImportFlags, importOptionsOf, withModelFlags } from "./flags.js";

function run(model: string, flags: ImportFlags & { inputs: string }): void {
  const bytes = reading(flags.inputs, () => readFileSync(flags.inputs === "-" ? 0 : flags.inputs));
  const inputs = readJson(bytesSource(bytes, flags.inputs));
  console.log(printableJson(runModel(model, inputs, requestOf(importOptions(importOptionsOf(flags))))));
}

export function addRun(program: Command): void {
  const command = program
    .command("run")
    .description("evaluate the program that a model is lowered to")
    .argument("<model>")
    .requiredOption(
      "--inputs <file>",
      'JSON of the form {"NAME": {"shape": [1, 2], "data": [0.5, 3]}}; - for standard input',
    )
    .option("--json", "print errors as JSON too");
  withModelFlags(command).addHelpText("after", examples("run model.onnx --inputs inputs.json")).action(run);
}
