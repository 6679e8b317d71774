import type { Command } from "commander";
import { printableJson } from "../../checker/base/index.js";
import { progressOnTerminal } from "../../checker/node/index.js";
import type { Evaluated } from "../measure/evaluated.js";
import { EVALUATE_OPTIONS } from "../options/calls.js";
import { evaluate } from "../pipeline/index.js";
import { describeEvaluation } from "../report/evaluation.js";
import { examples, optionsOf, withFlags } from "./flags.js";
import { conclude, printNotes, wordNotes } from "./terminal.js";

function evaluateModel(model: string, flags: { json?: boolean }): Promise<void> {
  const options = { ...optionsOf(EVALUATE_OPTIONS, flags), onProgress: progressOnTerminal() };
  const print = (evaluated: Evaluated): void => {
    if (!flags.json) printNotes(evaluated.notes);
    console.log(
      flags.json
        ? printableJson({ ok: true, ...evaluated, notes: wordNotes(evaluated.notes) })
        : describeEvaluation(evaluated),
    );
  };
  return conclude(evaluate(model, options), print, flags);
}

export function addEvaluate(program: Command): void {
  const command = program
    .command("evaluate")
    .description("run a model on labelled rows, and show its loss, its guarantee and its mistakes; nothing is signed")
    .argument("<model>", "an ONNX, XGBoost or LightGBM file, or a Hugging Face folder");
  withFlags(command, EVALUATE_OPTIONS)
    .option("--json", "print it as JSON")
    .addHelpText(
      "after",
      examples(
        "evaluate model.onnx --data test.csv --label income --by sex",
        "evaluate bert-folder --data reviews.parquet --python .venv/bin/python",
      ),
    )
    .action(evaluateModel);
}
