import type { Command } from "commander";
import { printableJson } from "../../checker/base/index.js";
import { progressOnTerminal } from "../../checker/node/index.js";
import { asFlag, describeTest } from "../../checker/text/index.js";
import { evaluationOf } from "../library/outcome.js";
import { EVALUATE_OPTIONS } from "../options/calls.js";
import type { Evaluated } from "../pipeline/evaluate.js";
import { evaluate } from "../pipeline/index.js";
import { examples, optionsOf, withFlags } from "./flags.js";
import { conclude, printNotes } from "./terminal.js";

function evaluateModel(model: string, flags: { json?: boolean }): Promise<void> {
  const options = { ...optionsOf(EVALUATE_OPTIONS, flags), onProgress: progressOnTerminal() };
  const print = (evaluated: Evaluated): void => {
    const evaluation = evaluationOf(evaluated, asFlag);
    if (!evaluation.ok) process.exitCode = 1;
    if (!flags.json) printNotes(evaluated.notes);
    const unsigned = "Nothing was signed: `tamecert certify --test` does that.";
    console.log(flags.json ? printableJson(evaluation) : `${describeTest(evaluated)}\n\n${unsigned}`);
  };
  return conclude(evaluate(model, options), print, flags);
}

export function addEvaluate(program: Command): void {
  const command = program
    .command("evaluate")
    .description("measure a model on rows, and show each metric with its confidence interval; nothing is signed")
    .argument("<model>", "an ONNX, XGBoost or LightGBM file, or a Hugging Face folder; with --predictions, anything");
  withFlags(command, EVALUATE_OPTIONS)
    .option("--json", "print it as JSON")
    .addHelpText(
      "after",
      examples(
        "evaluate model.onnx --data test.csv --label income --by sex",
        "evaluate model.json --data test.csv --plan plan.json --champion old.json",
        "evaluate bert-folder --data reviews.parquet --python .venv/bin/python",
      ),
    )
    .action(evaluateModel);
}
