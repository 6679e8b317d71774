/**
 * Certifies released folders with no flag, and prints the table in docs/reference/huggingface.md:
 * `npm run build && npx tsx scripts/released-folders.ts [--cpu | --outputs] FOLDER…`.
 * `--cpu` gives CPU time in place of wall time. With `--outputs` it runs each one instead, and compares with what released_outputs.py recorded.
 */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { sideBySide } from "../bench/measure.js";
import type { Certificate, Claims } from "../checker/index.js";
import { grouped } from "../src/base/wording.js";
import { runModel } from "../src/pipeline/run.js";

interface Expected {
  parameters: number;
  inputs: unknown;
  outputs: Record<string, { data: number[] }>;
}

const TAMECERT = fileURLToPath(new URL("../dist/tamecert.mjs", import.meta.url));
const METHOD = { runs: 3, cpu: process.argv.includes("--cpu") };

const readJson = <T>(path: string): T => JSON.parse(readFileSync(path, "utf8"));
const printRow = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
const largest = (values: readonly number[]): number =>
  values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

function printCost(folder: string, certificate: string): void {
  const certify = [process.execPath, TAMECERT, "certify", folder, "--unsigned", "--out", certificate] as const;
  const hash = ["openssl", "dgst", "-sha256", join(folder, "model.safetensors")] as const;
  const [ours, hashing] = sideBySide([{ command: certify }, { command: hash }], METHOD);
  const { parameters } = readJson<Certificate>(certificate).statement.predicate.claims as Claims;
  const seconds = [hashing, ours].map((usage) => usage.seconds.toFixed(2));
  printRow(basename(folder), grouped(parameters), ...seconds, ours.megabytes?.toFixed(0) ?? "?");
}

/** The largest difference in any output, as a share of that output's largest value. */
function printError(folder: string): void {
  const { parameters, inputs, outputs } = readJson<Expected>(`${folder}.expected.json`);
  const ours = runModel(folder, inputs);
  const errors = Object.entries(outputs).map(
    ([name, { data }]) => largest(data.map((value, index) => value - Number(ours[name]!.data[index]))) / largest(data),
  );
  printRow(basename(folder), grouped(parameters), largest(errors).toExponential(0));
}

const words = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "tamecert-released-"));
try {
  for (const folder of words.filter((word) => !word.startsWith("--"))) {
    if (words.includes("--outputs")) printError(folder);
    else printCost(folder, join(scratch, "certificate.json"));
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
