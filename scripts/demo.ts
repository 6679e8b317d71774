/** Fits a small model to synthetic data in demo/, certifies its error, and verifies that with the standalone checker. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { csvOf, loans, modelOf } from "./demo/synthetic.js";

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

mkdirSync(folder, { recursive: true });
const training = loans(5000, 20240229);
writeFileSync(join(folder, "train.csv"), csvOf(training));
writeFileSync(join(folder, "test.csv"), csvOf(loans(4000, 19700101)));
writeFileSync(join(folder, "model.onnx"), modelOf(training));
console.log(
  "Fitted a logistic regression to 5,000 synthetic loans, and made 4,000 more to test it on. All are made up.",
);

if (!existsSync(join(folder, "release.key"))) console.log(run("tamecert", "keygen release").trimEnd());
// The checker prints the same summary again.
run("tamecert", "certify model.onnx --test test.csv --by region --key release.key");
const verdict = run(
  "tamecert-check",
  "model.onnx.tamecert.json --key release.pub --model model.onnx --test test.csv --max-loss 0.15",
);
console.log(verdict);
console.log(
  `The key, the model, its synthetic data and its certificate are in demo/. In short:\n\n${verdict.split("\n\n")[1]}`,
);
