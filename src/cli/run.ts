import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { printableJson } from "../../checker/base/index.js";
import { readJson } from "../base/json.js";
import { bytesSource, reading } from "../base/source.js";
import { MODEL } from "../options/table.js";
import { run } from "../pipeline/index.js";
import { examples, optionsOf, withFlags } from "./flags.js";
import { conclude } from "./terminal.js";

function runOnFile(model: string, flags: { inputs: string; json?: boolean }): Promise<void> {
  const bytes = reading(flags.inputs, () => readFileSync(flags.inputs === "-" ? 0 : flags.inputs));
  const inputs = readJson(bytesSource(bytes, flags.inputs));
  return conclude(run(model, inputs, optionsOf(MODEL, flags)), (outputs) => console.log(printableJson(outputs)), flags);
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
  withFlags(command, MODEL).addHelpText("after", examples("run model.onnx --inputs inputs.json")).action(runOnFile);
}
