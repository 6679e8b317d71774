import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, vi } from "vitest";
import { verify as verifyAlone } from "../../checker/index.js";
import { audit, certify, verify } from "../../src/index.js";
import { fixture } from "../import/huggingface/support.js";
import { csv, echo, saved, succeeding } from "../support/rows.js";

const COMMIT = "0123456789abcdef0123456789abcdef01234567";
const filesOf = (name) =>
  Object.fromEntries(readdirSync(fixture(name)).map((file) => [file, readFileSync(join(fixture(name), file))]));
const REPOSITORIES = {
  "org/llama": { ...filesOf("llama"), "pytorch_model.bin": Buffer.from("pickle"), "README.md": Buffer.from("card") },
  "org/lora": filesOf("lora"),
  "org/exports": { "onnx/model.onnx": echo(2), "onnx/small.onnx": echo(3) },
  "org/damaged": filesOf("llama"),
};

let requests = [];

/** The three calls that a client makes, as the hub answers them. */
const server = createServer(({ url, headers }, response) => {
  requests.push({ url, token: headers.authorization });
  const [, api, name, call, revision, path] = /^(\/api\/models)?\/(\w+\/\w+)\/(\w+)\/(\w+)\/?([^?]*)/.exec(url);
  const files = REPOSITORIES[name];
  if (!files || !["main", COMMIT].includes(revision)) return response.writeHead(404).end();
  if (!api) return response.end(name === "org/damaged" ? Buffer.alloc(files[path].length) : files[path]);
  const entry = ([file, bytes]) => ({
    ...{ type: "file", path: file, size: bytes.length },
    oid: createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex"),
    lfs: file.endsWith(".json") ? undefined : { oid: createHash("sha256").update(bytes).digest("hex") },
  });
  response.end(JSON.stringify(call === "tree" ? Object.entries(files).map(entry) : { sha: COMMIT }));
});

beforeAll(() => new Promise((listening) => server.listen(0, "127.0.0.1", listening)));
afterAll(() => server.close());
afterEach(() => vi.unstubAllEnvs());
beforeEach(() => {
  requests = [];
  const variables = {
    HF_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
    HF_HUB_CACHE: saved({})(),
    HF_TOKEN: "secret",
  };
  for (const [name, value] of Object.entries({ ...variables, HF_HUB_OFFLINE: "", TRANSFORMERS_OFFLINE: "" }))
    vi.stubEnv(name, value);
});

const certified = (model, options = {}) => succeeding(certify(model, { unsigned: true, ...options }));
const downloads = () =>
  requests.filter(({ url }) => url.includes("/resolve/")).map(({ url }) => url.split(`${COMMIT}/`)[1]);

it("fetches only what is needed, with the token and with progress, and records the commit in version 1", async () => {
  const activities = [];
  const { certificate, summary, notes } = await certified("hf://org/llama", {
    onProgress: ({ activity }) => activities.push(activity),
  });
  expect(downloads()).toEqual(["config.json", "model.safetensors"]);
  expect(requests.map(({ token }) => token)).toEqual(requests.map(() => "Bearer secret"));
  expect(activities.join()).toContain("from org/llama");
  expect([certificate.statement.predicateType, summary.sources]).toEqual([
    "urn:tamecert:certificate:v1",
    { model: `hf://org/llama@${COMMIT}` },
  ]);
  expect(notes.join()).toMatch(/"pytorch_model.bin", which were not fetched/);
  expect(summary.subjects).toEqual((await certified(fixture("llama"))).summary.subjects);
});

it("keeps the hub's layout, downloads nothing twice, and works offline", async () => {
  const { text } = await certified("hf://org/llama");
  const cache = join(process.env.HF_HUB_CACHE, "models--org--llama");
  expect([readFileSync(join(cache, "refs/main"), "utf8"), readdirSync(join(cache, "snapshots", COMMIT))]).toEqual([
    COMMIT,
    ["config.json", "model.safetensors"],
  ]);
  await certified(`hf://org/llama@${COMMIT}`);
  expect(downloads()).toHaveLength(2);
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  requests = [];
  expect((await certified("hf://org/llama")).text).toBe(text);
  await expect(certified("hf://org/lora")).rejects.toThrow(/not in the cache, and HF_HUB_OFFLINE is set/);
  expect(requests).toEqual([]);
});

it("names a base, and a model to verify or audit, but not in the checker alone", async () => {
  const { certificate } = await certified("hf://org/lora", { base: "hf://org/llama" });
  const options = { noSignature: true, allow: ["frozen"], model: "hf://org/lora", base: "hf://org/llama" };
  expect((await succeeding(verify(certificate, options))).checked.files).toBe(true);
  expect((await succeeding(audit(certificate, options))).checked.import).toBe(true);
  await expect(succeeding(verifyAlone(certificate, options))).rejects.toThrow(/uses no network/);
});

it("names a reference, and records both in version 2", async () => {
  const train = saved({ "d.csv": csv("a,b,y", "1,0,0") })("d.csv");
  const { summary } = await certified("hf://org/exports/onnx/model.onnx", {
    train,
    reference: "hf://org/exports@main/onnx/small.onnx",
  });
  expect(summary.sources).toEqual({
    model: `hf://org/exports@${COMMIT}/onnx/model.onnx`,
    reference: `hf://org/exports@${COMMIT}/onnx/small.onnx`,
  });
});

it.each([
  ["hf://org/exports", /holds "onnx\/model.onnx" and "onnx\/small.onnx". Name the one/],
  ["hf://org/missing", /has no "hf:\/\/org\/missing@main".*HF_TOKEN/],
  ["hf://org/llama@other", /Check the name and the revision/],
  ["hf://llama", /is not a hub name/],
  ["hf://org/llama/../x", /is not a hub name/],
])("refuses %s", (name, expected) => expect(certified(name)).rejects.toThrow(expected));

it("keeps nothing of a damaged download", async () => {
  await expect(certified("hf://org/damaged")).rejects.toThrow(/came from the hub damaged/);
  expect(readdirSync(join(process.env.HF_HUB_CACHE, "models--org--damaged/blobs"))).toEqual([]);
});
