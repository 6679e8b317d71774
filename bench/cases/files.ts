/** Certifying large files, against the least that any certifier must do. */
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { LLAMA_8GB, weightBytes, writeFolder } from "../inputs/llama.js";
import { writeNetwork } from "../inputs/onnx.js";
import { runOnce, sideBySide, succeeds, type Trial } from "../measure.js";
import { demandModules, PYTHON } from "../python.js";
import { type Case, inProject, Skipped } from "../workshop.js";

const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(2)} GB`;

function openssl(): (files: readonly string[]) => Trial {
  if (!succeeds(["openssl", "version"])) throw new Skipped("it needs openssl on the PATH");
  return (files) => ({ command: ["openssl", "dgst", "-sha256", ...files] });
}

export const onnxFile: Case = (workshop) => {
  const hash = openssl();
  const model = workshop.input("large.onnx", (path) => writeNetwork(path, 16, 4096), 2 ** 30);
  const [usage, hashing] = sideBySide([workshop.certify(model), hash([model])], workshop.method);
  const work = `certify an ONNX file of ${gigabytes(statSync(model).size)}`;
  const baseline = { name: "`openssl dgst -sha256`", usage: hashing };
  return [{ work, usage, baseline, targets: { timeRatio: 2, megabytes: 250 } }];
};

export const shardedFolder: Case = (workshop) => {
  const hash = openssl();
  const bytes = weightBytes(LLAMA_8GB);
  const folder = workshop.input("llama", (path) => writeFolder(path, LLAMA_8GB), bytes);
  const files = readdirSync(folder).map((name) => join(folder, name));
  const certify = workshop.certify(folder, "--dim", "sequence=8192", "--expect-parameters", String(bytes / 2));
  const [usage, hashing] = sideBySide([certify, hash(files)], workshop.method);
  const work = `certify a sharded folder of ${gigabytes(bytes)}, at 8,192 tokens`;
  const baseline = { name: "`openssl dgst -sha256`, on one core", usage: hashing };
  return [{ work, usage, baseline, targets: { timeRatio: 1, megabytes: 250 } }];
};

const BERT_PARAMETERS = 109_483_778;

const LOAD_CHECK_INFER = `
import onnx, sys
model = onnx.load(sys.argv[1])
onnx.checker.check_model(model)
onnx.shape_inference.infer_shapes(model)`;

export const bert: Case = (workshop) => {
  demandModules("onnx");
  const exported = (path: string): void => {
    demandModules("torch", "transformers", "onnxscript");
    runOnce({ command: [PYTHON, inProject("bench/inputs/export_bert.py"), path] });
  };
  const model = workshop.input("bert.onnx", exported, 4 * BERT_PARAMETERS);
  const certify = workshop.certify(model, "--expect-parameters", String(BERT_PARAMETERS));
  const [usage, python] = sideBySide([certify, { command: [PYTHON, "-c", LOAD_CHECK_INFER, model] }], workshop.method);
  const baseline = { name: "Python's `onnx`: load, check, infer shapes", usage: python };
  return [{ work: "certify BERT-base in ONNX", usage, baseline, targets: { timeRatio: 0.25, memoryRatio: 0.15 } }];
};
