/** ONNX's own test cases, from an unpacked copy of onnx/backend/test/data or an archive of it. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { bytesSource } from "../../src/base/source.js";
import { readModel } from "../../src/import/onnx/proto/model.js";
import { readTensorFile, type StoredTensor } from "../../src/import/onnx/proto/tensor.js";
import { Vocabulary } from "../../src/import/onnx/vocabulary.js";

export interface Case {
  name: string;
  model: Uint8Array;
  /** Each is read when asked for, since a tensor's type may itself be refused. */
  inputs(): Map<string, StoredTensor>;
  outputs(): Map<string, StoredTensor>;
}

function caseAt(root: string, name: string): Case {
  const model = readFileSync(join(root, name, "model.onnx"));
  const filesOf = (kind: string): Uint8Array[] => {
    const path = (index: number): string => join(root, name, "test_data_set_0", `${kind}_${index}.pb`);
    const files: Uint8Array[] = [];
    while (existsSync(path(files.length))) files.push(readFileSync(path(files.length)));
    return files;
  };
  const files = { inputs: filesOf("input"), outputs: filesOf("output") };
  const tensorsOf = (kind: keyof typeof files) => (): Map<string, StoredTensor> => {
    const source = bytesSource(model, name);
    const { graph } = readModel(source, { vocabulary: new Vocabulary(), external: () => source });
    const stored = new Set(kind === "inputs" ? graph.initializers.map((tensor) => tensor.name) : []);
    const names = graph[kind].map((value) => value.name).filter((own) => !stored.has(own));
    return new Map(files[kind].map((bytes, index) => [names[index]!, readTensorFile(bytes)]));
  };
  return { name, model, inputs: tensorsOf("inputs"), outputs: tensorsOf("outputs") };
}

function casesIn(root: string, filter: RegExp): Case[] {
  return readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith("model.onnx") && filter.test(dirname(path)))
    .sort()
    .map((path) => caseAt(root, dirname(path)));
}

export function readCases(path: string, filter = /./): Case[] {
  if (statSync(path).isDirectory()) return casesIn(path, filter);
  const folder = mkdtempSync(join(tmpdir(), "onnx-cases-"));
  try {
    execFileSync("tar", ["-xzf", path, "-C", folder]);
    return casesIn(folder, filter);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
