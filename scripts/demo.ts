/** Certifies the bundled model in demo/, and verifies it with the standalone checker. */
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const folder = resolve("demo");

function run(command: string, words: string, isQuiet = false): void {
  console.log(`\n$ ${command} ${words}`);
  const script = join(root, "dist", `${command}.mjs`);
  execFileSync(process.execPath, [script, ...words.split(" ")], {
    cwd: folder,
    stdio: ["ignore", isQuiet ? "ignore" : "inherit", "inherit"],
  });
}

mkdirSync(folder, { recursive: true });
copyFileSync(join(root, "examples/digits.onnx"), join(folder, "digits.onnx"));
if (!existsSync(join(folder, "release.key"))) run("tamecert", "keygen release");
// The checker prints the same summary again.
run("tamecert", "certify digits.onnx --key release.key", true);
run("tamecert-check", "digits.onnx.tamecert.json --key release.pub --model digits.onnx");
console.log("\nThe key, the model and its certificate are in demo/.");
