/** Checking a description on the bytes: a large one against the time to hash them, and those past the limits on pools. */

import { createHash } from "node:crypto";
import { closeSync, copyFileSync, openSync, readFileSync, statSync, writeFileSync, writeSync } from "node:fs";
import type { limits } from "../../checker/kernel/index.js";
import { openEntry } from "../../src/import/entry.js";
import { readRelease } from "../../src/runtime/onnx/graph.js";
import { writeNetwork } from "../inputs/onnx.js";
import { runOnce, sideBySide, succeeds, type Trial } from "../measure.js";
import type { Result } from "../results.js";
import { type Case, Skipped, tamecertCheck, type Workshop } from "../workshop.js";

/** Certifies a network that has `width` inputs and as many classes, on a few rows. Gives the certificate's path. */
function certified(workshop: Workshop, model: string, width: number, ...flags: string[]): string {
  const rows = Array.from({ length: 4 }, (_, label) => `${"0,".repeat(width)}${label}\n`);
  const header = `${Array.from({ length: width }, (_, index) => `x${index},`).join("")}label\n`;
  const train = workshop.input(`rows-${width}.csv`, (path) => writeFileSync(path, header + rows.join("")));
  runOnce(workshop.certify(model, "--train", train, "--evidence-only", ...flags));
  return `${model}.tamecert.json`;
}

/** Puts `count` random values, of as many `levels`, at the start of the last layer's weight. */
function retrain(path: string, count: number, levels: number): void {
  const { offset } = readRelease(openEntry(path)).model.graph.initializers.at(-2)!.span!;
  const noise = new Uint32Array(new Uint8Array(createHash("shake128", { outputLength: 4 * count }).digest()).buffer);
  const file = openSync(path, "r+");
  writeSync(
    file,
    Float32Array.from(noise, (word) => (word % levels) / levels),
    0,
    4 * count,
    offset,
  );
  closeSync(file);
}

export const largeDescription: Case = (workshop) => {
  if (!succeeds(["openssl", "version"])) throw new Skipped("it needs openssl on the PATH");
  const reference = workshop.input("reference.onnx", (path) => writeNetwork(path, 16, 4096), 2 ** 31);
  const model = workshop.input("model.onnx", (path) => {
    copyFileSync(reference, path);
    retrain(path, 2 ** 19, 4);
  });
  const certificate = certified(workshop, model, 4096, "--reference", reference);
  const files = ["--model", model, "--reference", reference];
  const check: Trial = {
    command: tamecertCheck(certificate, "--no-signature", "--allow", "all", "--json", ...files),
    prints: /"description":\s*true/,
  };
  const [usage, hashing] = sideBySide(
    [check, { command: ["openssl", "dgst", "-sha256", model, reference] }],
    workshop.method,
  );
  const work = `check a description of ${(statSync(model).size / 1e9).toFixed(2)} GB against a reference as large`;
  return [
    {
      work,
      usage,
      baseline: { name: "`openssl dgst -sha256` of both", usage: hashing },
      targets: { timeRatio: 2, megabytes: 250 },
    },
  ];
};

/** Each states that one tallied pool holds the whole text, of a file that has too many values or too many rare ones. */
export const poolRefusals: Case = (workshop) => {
  const model = workshop.input("model.onnx", (path) => {
    writeNetwork(path, 1, 1024);
    retrain(path, 2 ** 20, 2 ** 24);
  });
  const certificate = JSON.parse(readFileSync(certified(workshop, model, 1024), "utf8"));
  const length = 9 + statSync(model).size;
  const widths = { poolValues: 8, rareElements: 1 } satisfies Partial<Record<keyof typeof limits, number>>;
  return Object.entries(widths).map(([name, width]): Result => {
    const rest = (length % width) + width;
    Object.assign(certificate.statement.predicate.evidence.train.description, {
      pools: [
        { width, tally: true },
        { width: 1, tally: false },
      ],
      pieces: [
        { pool: 0, count: String((length - rest) / width) },
        { pool: 1, count: String(rest) },
      ],
    });
    const file = workshop.path(`past-${name}.json`);
    writeFileSync(file, JSON.stringify(certificate));
    const command = tamecertCheck(file, "--no-signature", "--allow", "all", "--json", "--model", model);
    const [usage] = sideBySide([{ command, status: 1, prints: new RegExp(`limit ${name} `) }], workshop.method);
    return { work: `refuse past the limit \`${name}\``, usage, targets: { seconds: 1.5, megabytes: 300 } };
  });
};
