import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { Refusal } from "../../../src/base/errors.js";
import { loadModel, NO_OPTIONS } from "../../../src/import/index.js";
import { workspace } from "../../support/cli.js";
import { root } from "../../support/shared.js";
import { notesIn, problemsIn } from "../../support/worded.js";

export const fixture = (...parts) => join(root, "test/import/huggingface/fixtures", ...parts);
export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** What transformers and PEFT computed; see make_fixtures.py and make_families.py. */
export const cases = ["cases.json", "family-cases.json"].flatMap((file) => readJson(fixture(file)));
export const caseNamed = (name) => cases.find((candidate) => candidate.name === name);

export function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), "tamecert-hf-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Changes a JSON file's keys. `undefined` removes one. */
export function change(path, changes) {
  writeFileSync(path, JSON.stringify({ ...readJson(path), ...changes }));
}

/** A copy of a fixture, with some keys of its config changed. */
export function copyOf(name, changes = {}) {
  const folder = emptyFolder();
  cpSync(fixture(name), folder, { recursive: true });
  change(join(folder, caseNamed(name).base ? "adapter_config.json" : "config.json"), changes);
  return folder;
}

/** A safetensors file as a map from names to `{ dtype, shape, bytes }`. */
export function readTensors(path) {
  const file = readFileSync(path);
  const start = 8 + Number(file.readBigUInt64LE());
  const { __metadata__, ...header } = JSON.parse(file.toString("utf8", 8, start));
  return new Map(
    Object.entries(header).map(
      ([
        name,
        {
          dtype,
          shape,
          data_offsets: [from, to],
        },
      ]) => [name, { dtype, shape, bytes: Buffer.from(file.subarray(start + from, start + to)) }],
    ),
  );
}

export function packed(header, data) {
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(Buffer.byteLength(header)));
  return Buffer.concat([length, Buffer.from(header), data]);
}

/** The header is padded to an odd length, so the data is never aligned. */
export function writeTensors(path, tensors) {
  let end = 0;
  const entries = [...tensors].map(([name, { dtype, shape, bytes }]) => {
    end += bytes.length;
    return [name, { dtype, shape, data_offsets: [end - bytes.length, end] }];
  });
  const header = JSON.stringify(Object.fromEntries(entries));
  const data = Buffer.concat([...tensors.values()].map(({ bytes }) => bytes));
  writeFileSync(path, packed(header.length % 2 === 0 ? `${header} ` : header, data));
}

export function editTensors(folder, edit, file = "model.safetensors") {
  const tensors = readTensors(join(folder, file));
  writeTensors(join(folder, file), edit(tensors) ?? tensors);
  return folder;
}

export const zeros = (...shape) => ({ dtype: "F32", shape, bytes: Buffer.alloc(4 * shape.reduce((a, b) => a * b, 1)) });

export const INDEX = "model.safetensors.index.json";
export const SHARDS = ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"];

/** A copy of a fixture in two shards. */
export function sharded(name) {
  const folder = copyOf(name);
  const tensors = [...readTensors(join(folder, "model.safetensors"))];
  rmSync(join(folder, "model.safetensors"));
  for (const [shard, file] of SHARDS.entries()) {
    writeTensors(join(folder, file), new Map(tensors.filter((_, index) => index % 2 === shard)));
  }
  const map = Object.fromEntries(tensors.map(([tensor], index) => [tensor, SHARDS[index % 2]]));
  writeFileSync(join(folder, INDEX), JSON.stringify({ metadata: {}, weight_map: map }));
  return folder;
}

export const load = (path, { base, ...options } = {}) =>
  loadModel(path, { base, options: { ...NO_OPTIONS, ...options } });
export const notesOf = (model) => notesIn(model.draft).join("\n");
export const withRole = (model, role) => model.ledger.filter((entry) => entry.role === role);
export const countOf = (model) => withRole(model, "parameter").reduce((total, { size }) => total + Number(size), 0);

/** The problems for which an import is refused. */
export function problemsOf(path, options) {
  try {
    load(path, options);
  } catch (error) {
    if (error instanceof Refusal) return problemsIn(error);
    throw error;
  }
  return expect.unreachable("the import was not refused");
}

export function expectRefusal(path, code, message, options) {
  expect(problemsOf(path, options)).toMatchObject([{ code, message: expect.stringMatching(message) }]);
}

/** The expected values were computed in float32, and are kept to six digits. */
export function expectOutputs(actual, expected) {
  expect(Object.keys(actual).sort()).toEqual(Object.keys(expected).sort());
  for (const [name, { shape, data }] of Object.entries(expected)) {
    expect(actual[name].shape).toEqual(shape);
    const error = Math.max(...data.map((value, index) => Math.abs(value - actual[name].data[index])));
    expect(error, name).toBeLessThan(3e-5 * Math.max(1, ...data.map(Math.abs)));
  }
}

/** `tamecert audit --json` without the signature's check. */
export function audit(certificate, { model, base, ignore = [] }) {
  const { tamecert, at } = workspace();
  writeFileSync(at("c.json"), JSON.stringify(certificate));
  const flags = [`--model ${model}`, ...(base ? [`--base ${base}`] : []), ...ignore.map((glob) => `--ignore ${glob}`)];
  return JSON.parse(tamecert(`audit c.json --no-signature --allow frozen --json ${flags.join(" ")}`).stdout);
}
