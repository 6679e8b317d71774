/** A release in demo/: certifies a new model against a plan and the model in use, and verifies that with the standalone checker. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { csvOf, fit, loans, modelOf, scoresOf } from "./demo/synthetic.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const folder = resolve("demo");

function run(command: string, words: string): string {
  console.log(`\n$ ${command} ${words}`);
  const script = join(root, "dist", `${command}.mjs`);
  return execFileSync(process.execPath, [script, ...words.split(" ")], {
    cwd: folder,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
}

const PLAN = `{
  "tamecert": "plan/1",
  "task": "binary",
  "label": "label",
  "unit": "loan_id",
  "threshold": 0.4,
  "metrics": [
    { "metric": "recall", "atLeast": 0.85 },
    { "metric": "accuracy", "versus": "champion", "atLeast": 0 },
    { "metric": "recall", "by": ["region"], "atLeast": 0.75 },
    { "metric": "precision" },
    { "metric": "auc" },
    { "metric": "calibration-error" }
  ]
}
`;

mkdirSync(folder, { recursive: true });
const training = loans(5000, 20240229);
const testing = loans(4000, 19700101);
const weights = fit(training);
// The model in use was fitted before late payments were on file.
const earlier = training.map((loan) => ({ ...loan, features: loan.features.with(2, 0) }));
writeFileSync(join(folder, "plan.json"), PLAN);
writeFileSync(join(folder, "train.csv"), csvOf(training, "old"));
writeFileSync(join(folder, "test.csv"), csvOf(testing, "new"));
writeFileSync(join(folder, "model.onnx"), modelOf(weights));
writeFileSync(join(folder, "champion.onnx"), modelOf(fit(earlier)));
// The manual's later pages use these two.
writeFileSync(join(folder, "untrained.onnx"), modelOf(weights.map(() => 0)));
writeFileSync(join(folder, "scores.csv"), scoresOf(weights, testing, "new"));
console.log(
  "Fitted two logistic regressions to 5,000 synthetic loans: the model in use, and a new one. Made 4,000 more to test them on.",
);
console.log(`All are made up. The goals are set first, in plan.json:\n\n${PLAN}`);

if (!existsSync(join(folder, "release.key"))) console.log(run("tamecert", "keygen release").trimEnd());
const release = "--test test.csv --plan plan.json --champion champion.onnx";
// The checker prints the same summary again.
run("tamecert", `certify model.onnx ${release} --key release.key`);
console.log(run("tamecert-check", `model.onnx.tamecert.json --key release.pub --model model.onnx ${release}`));
console.log("The key, the plan, both models, their synthetic data and the certificate are in demo/.");
