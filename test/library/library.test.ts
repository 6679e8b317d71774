import { generateKeyPairSync, sign as signWithOpenSsl } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import * as library from "../../src/index.js";
import { workspace } from "../support/cli.js";
import { root } from "../support/shared.js";

const { build, certify, derive, importModel, sign, verify } = library;
const digits = join(root, "examples/digits.onnx");
const pair = generateKeyPairSync("ed25519");
const key = pair.privateKey.export({ type: "pkcs8", format: "pem" });
const publicKey = pair.publicKey.export({ type: "spki", format: "pem" });
const signer = async (bytes) => signWithOpenSsl(null, bytes, pair.privateKey);

it("exports only what is promised", () => {
  expect(Object.keys(library).sort()).toEqual([
    "audit",
    "build",
    "certify",
    "compress",
    "derive",
    "diff",
    "evaluate",
    "importModel",
    "plan",
    "sign",
    "size",
    "verify",
  ]);
});

it("gives the same bytes from a path, from bytes, from an imported model, and through a signer", async () => {
  const unsigned = await certify(await importModel(digits), { unsigned: true });
  const results = [
    await certify(digits, { key }),
    await certify(readFileSync(digits), { name: "digits.onnx", signer, publicKey }),
    await sign(Buffer.from(unsigned.text), { key: Buffer.from(key) }),
    await sign(unsigned.text, { key }),
  ];
  expect(results.map(({ text }) => text)).toEqual(Array(4).fill(results[0].text));
  expect(await verify(results[0].certificate, { keys: [publicKey], model: readFileSync(digits) })).toMatchObject({
    ok: true,
  });
});

it("certifies what `build` makes: a half-space in 10 dimensions", async () => {
  const nodes = [{ name: "score", gate: "linear", units: 1 }];
  const model = await build({
    tamecert: "architecture/1",
    task: "binary",
    inputs: { x: { shape: [10] } },
    nodes,
    outputs: ["score"],
  });
  expect((await derive(model)).predicate.claims.dimension.bound).toBe("52");
  expect((await certify(model, { key })).summary).toMatchObject({
    weights: false,
    subjects: [{ name: "architecture.json" }],
  });
});

it("reports progress, and prints nothing", async () => {
  const printers = [vi.spyOn(console, "log"), vi.spyOn(console, "error")];
  const onProgress = vi.fn();
  await certify(digits, { key, onProgress });
  const total = readFileSync(digits).length;
  expect(onProgress).toHaveBeenLastCalledWith({ done: total, total });
  for (const printer of printers) expect(printer).not.toHaveBeenCalled();
});

const abortWhileHashing = () => {
  const controller = new AbortController();
  return certify(digits, { key, signal: controller.signal, onProgress: () => controller.abort() });
};

const cyclic = {};
cyclic.nodes = [cyclic];

it.each([
  ["no model", "usage", () => importModel(undefined)],
  ["a copy of a model", "usage", async () => derive({ ...(await importModel(digits)) })],
  ["a failure with no errors", "usage", () => derive({ ok: false })],
  ["a misspelt option", "usage", () => derive(digits, { epsilom: 0.1 })],
  ["options that are no object", "usage", () => derive(digits, null)],
  ["an import option after the import", "usage", async () => derive(await importModel(digits), { frozen: ["*"] })],
  ["no key", "usage", () => certify(digits)],
  ["a failed import passed on", "unreadable", async () => certify(await importModel("nowhere"), { key })],
  ["junk bytes", "unreadable", () => importModel(Buffer.from("not a model"))],
  ["junk for a certificate", "unreadable", () => sign(Buffer.from("[]"), { key })],
  ["a cyclic architecture", "usage", () => build(cyclic)],
  [
    "a signer that fails",
    "signature",
    () => certify(digits, { publicKey, signer: () => Promise.reject(new Error("offline")) }),
  ],
  [
    "a signer with another key",
    "signature",
    () => certify(digits, { publicKey, signer: async () => new Uint8Array(64) }),
  ],
  ["an aborted signal", "aborted", () => importModel(digits, { signal: AbortSignal.abort() })],
  ["an abort while hashing", "aborted", abortWhileHashing],
])("answers %s with the error %s", async (_, code, call) => {
  expect(await call()).toMatchObject({ ok: false, errors: [{ code }] });
});

it("never repeats a secret that it can't read", async () => {
  const secret = key.split("\n")[1];
  expect(JSON.stringify(await certify(digits, { key: secret }))).toMatch(/^(?!.*MC4CAQ).*not PEM/);
});

it("runs the example pipeline, in which one failure doesn't stop the rest", () => {
  const { node, at } = workspace();
  writeFileSync(at("release.pub"), publicKey);
  expect(
    node("examples/pipeline.mjs", ["release.pub", "siren.onnx", "digits.onnx"], { env: { TAMECERT_KEY: key } }),
  ).toEqual({
    status: 1,
    stdout: "digits.onnx: R_alg, N = 12324341 as stored\n",
    stderr: expect.stringContaining("siren.onnx: unprovable"),
  });
});
