import { Command, CommanderError } from "commander";
import { guardOutput } from "../../checker/node/index.js";
import manifest from "../../package.json" with { type: "json" };
import { rejected, toRejected } from "../base/errors.js";
import { cleanUpOnSignals } from "../base/scratch.js";
import { addCertify } from "./certify.js";
import { addCompress } from "./compress.js";
import { addDiff } from "./diff.js";
import { addEvaluate } from "./evaluate.js";
import { addExplain } from "./explain.js";
import { addExport } from "./export.js";
import { examples } from "./flags.js";
import { gatesJson, gatesText } from "./gates.js";
import { addInspect } from "./inspect.js";
import { addKeygen } from "./keygen.js";
import { addPlan } from "./plan.js";
import { addRun } from "./run.js";
import { addSign } from "./sign.js";
import { addSize } from "./size.js";
import { printFailure } from "./terminal.js";
import { addVerify } from "./verify.js";

const EXIT_STATUSES = `
Exit status: 0 certified or valid; 1 a goal is not met, or it is not supported, not provable, or rejected;
2 wrong usage or unreadable input; 3 a bug of ours.`;

function addGates(program: Command): void {
  program
    .command("gates")
    .description("list the gate library, with each gate's structure and cost")
    .option("--json", "print it as JSON")
    .addHelpText("after", examples("gates"))
    .action(({ json }) => console.log(json ? JSON.stringify(gatesJson()) : gatesText()));
}

function commandLine(): Command {
  const program = new Command("tamecert")
    .description("Measures a model against goals with exact confidence intervals, proves it definable, and signs both.")
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText(
      "after",
      examples(
        "keygen release",
        "certify model.onnx --key release.key --test test.csv",
        "verify model.onnx.tamecert.json --key release.pub --model model.onnx --max-loss 0.15",
      ),
    )
    .addHelpText("after", EXIT_STATUSES);
  for (const add of [
    addKeygen,
    addInspect,
    addPlan,
    addSize,
    addEvaluate,
    addCompress,
    addCertify,
    addSign,
    addVerify,
    addDiff,
    addExplain,
    addExport,
    addRun,
    addGates,
  ])
    add(program);
  return program;
}

/** What a command throws before its stages begin, and what commander throws to end one. */
function report(error: unknown, json: boolean): void {
  if (!(error instanceof CommanderError)) printFailure(toRejected(error), json);
  else if (error.code === "commander.help" && error.exitCode !== 0) process.exitCode = 2;
  else if (error.exitCode !== 0) {
    const cause = error.message
      .replace(/^error: /, "")
      .replace("\n", " ")
      .replace(/(?<![.?)])$/, ".");
    printFailure(rejected("usage", `${cause} See --help.`), json);
  }
}

guardOutput();
cleanUpOnSignals();

const typed = process.argv.slice(2);
// These two print the checker's own help.
const words = typed[0] === "help" && ["verify", "audit"].includes(typed[1] ?? "") ? [typed[1]!, "--help"] : typed;
await commandLine()
  .parseAsync(words, { from: "user" })
  .catch((error) => report(error, words.includes("--json")));
