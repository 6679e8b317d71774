// Mutation testing of the kernel, with Stryker: `node scripts/mutate.mjs [FILE…]`. It is too slow for CI, and so
// Stryker is installed under .cache/ and is no dependency. It fails if fewer than 95% of the mutants die.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const VERSION = "9.5.1";
const root = fileURLToPath(new URL("..", import.meta.url));
const home = join(root, ".cache", "stryker");
const stryker = join(home, "node_modules", "@stryker-mutator", "core", "bin", "stryker.js");

if (!existsSync(stryker)) {
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, "package.json"), "{}\n");
  execFileSync("npm", ["install", `@stryker-mutator/core@${VERSION}`], { cwd: home, stdio: "inherit" });
}

const files = process.argv.slice(2);
const config = {
  mutate: files.length > 0 ? files : ["checker/kernel/**/*.ts"],
  ignorePatterns: ["/*", "!/checker", "!/rules", "!/test", "!/package.json"],
  plugins: [join(root, "scripts", "mutate-runner.mjs")],
  testRunner: "in-process",
  timeoutFactor: 3,
  timeoutMS: 10_000,
  concurrency: 1,
  tempDirName: ".cache/stryker/sandbox",
  reporters: ["progress-append-only", "clear-text", "json"],
  clearTextReporter: { logTests: false, reportTests: false },
  jsonReporter: { fileName: ".cache/stryker/report.json" },
  thresholds: { high: 95, low: 95, break: 95 },
};
const configFile = join(home, "config.json");
writeFileSync(configFile, JSON.stringify(config));

process.exitCode =
  spawnSync(process.execPath, [stryker, "run", configFile], { cwd: root, stdio: "inherit" }).status ?? 1;
