import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, vi } from "vitest";
import { verify as verifyAlone } from "../../checker/index.js";
import { fetchFromHub } from "../../src/hub/index.js";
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
  "org/vision": { "model.onnx": echo(2), "preprocessor_config.json": Buffer.from("{}") },
  "org/sharded": {
    "config.json": Buffer.from("{}"),
    "model.safetensors.index.json": Buffer.from(
      '{"weight_map": {"a": "first.safetensors", "b": "model-2-of-2.safetensors"}}',
    ),
    "first.safetensors": Buffer.from("1"),
    "model-2-of-2.safetensors": Buffer.from("2"),
    "model-1-of-3.safetensors": Buffer.from("of an earlier save"),
  },
};

let requests = [];
/** Answers a request in place of the hub, if it returns something. */
let interfere = null;

/** The three calls that a client makes, as the hub answers them. */
const server = createServer(({ url, headers }, response) => {
  requests.push({ url, token: headers.authorization, range: headers.range });
  if (interfere?.(url, response, headers)) return;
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
  interfere = null;
  for (const name of ["http_proxy", "https_proxy", "no_proxy"])
    for (const each of [name, name.toUpperCase()]) vi.stubEnv(each, undefined);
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

it("fetches only what is needed, with the token and with progress, and records the commit", async () => {
  const activities = [];
  const { certificate, summary, notes } = await certified("hf://org/llama", {
    onProgress: ({ activity }) => activities.push(activity),
  });
  expect(downloads()).toEqual(["config.json", "model.safetensors"]);
  expect(requests.map(({ token }) => token)).toEqual(requests.map(() => "Bearer secret"));
  expect(activities.join()).toContain("from org/llama");
  expect([certificate.statement.predicateType, summary.sources]).toEqual([
    "urn:tamecert:certificate:v3",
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

const fetched = async (name) => readdirSync((await fetchFromHub(name, {})).path.replace(/[^/\\]+\.\w+$/, ""));
const VISION = "hf://org/vision/model.onnx";

it.each([
  [
    "a file is gone",
    (at) => rmSync(at(`snapshots/${COMMIT}/preprocessor_config.json`)),
    /incomplete.*lacks "preprocessor_config.json"/,
  ],
  ["a file is cut", (at) => truncateSync(at(`snapshots/${COMMIT}/model.onnx`), 5), /incomplete.*lacks "model.onnx"/],
  ["there is no list of files", (at) => rmSync(at("trees"), { recursive: true }), /may be incomplete.*give the folder/],
])("doesn't take a snapshot for whole if %s, and mends it", async (_, damage, message) => {
  await fetched(VISION);
  damage((name) => join(process.env.HF_HUB_CACHE, "models--org--vision", name));
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await expect(fetched(VISION)).rejects.toThrow(message);
  vi.stubEnv("HF_HUB_OFFLINE", "");
  await fetched(VISION);
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  expect(await fetched(VISION)).toEqual(["model.onnx", "preprocessor_config.json"]);
});

it("uses the cache, with a note, if the hub asks for too long a wait", async () => {
  await fetched(VISION);
  interfere = (_, response) => response.writeHead(429, { "retry-after": "3600" }).end();
  expect((await fetchFromHub(VISION, {})).notes.join()).toMatch(/cached copy .* status 429/);
});

it("tries again after 429 and 5xx", async () => {
  const statuses = { revision: [429], tree: [502], resolve: [503, 500] };
  interfere = (url, response) => {
    const status = statuses[/revision|tree|resolve/.exec(url)[0]].shift();
    return status && response.writeHead(status).end();
  };
  expect(await fetched(VISION)).toHaveLength(2);
  expect(Object.values(statuses).flat()).toEqual([]);
});

it("gives up after five tries", { timeout: 30_000 }, async () => {
  interfere = (url, response) => url.includes("/resolve/") && response.writeHead(503).end();
  await expect(fetched(VISION)).rejects.toThrow(/Can't fetch .* status 503. Try again/);
  expect(downloads()).toHaveLength(5);
});

it.each([true, false])("goes on with a download that was cut (ranges honoured: %s)", async (hasRanges) => {
  const bytes = Buffer.from(REPOSITORIES["org/vision"]["model.onnx"]);
  interfere = (url, response, { range }) => {
    if (!url.endsWith("model.onnx")) return false;
    if (range) return hasRanges && response.writeHead(206).end(bytes.subarray(Number(/\d+/.exec(range)[0])));
    response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, 20));
    return setTimeout(() => response.destroy(), 200);
  };
  expect(readFileSync((await fetchFromHub(VISION, {})).path)).toEqual(bytes);
  expect(requests.flatMap(({ range }) => range ?? [])).toEqual(["bytes=20-"]);
});

it.each(["/api/", "/resolve/"])("names HF_TOKEN on a 401 from %s", async (call) => {
  interfere = (url, response) => url.includes(call) && response.writeHead(401).end();
  await expect(fetched(VISION)).rejects.toThrow(/status 401.*HF_TOKEN/);
});

it.each(["", "/model.safetensors.index.json", "/model-2-of-2.safetensors"])(
  "fetches shards by their index: org/sharded%s",
  async (path) => {
    const files = ["config.json", "first.safetensors", "model-2-of-2.safetensors", "model.safetensors.index.json"];
    expect(await fetched(`hf://org/sharded${path}`)).toEqual(files);
  },
);

it("expands ~ in HF_HOME, for the cache and the token", async () => {
  const home = saved({ "hf/token": "saved\n" })();
  const variables = { HOME: home, USERPROFILE: home, HF_HOME: "~/hf", HF_HUB_CACHE: "", HF_TOKEN: "" };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  await fetched(VISION);
  expect([existsSync(join(home, "hf/hub/models--org--vision")), requests[0].token]).toEqual([true, "Bearer saved"]);
});

it("goes through the proxy that the environment names", async () => {
  const { port } = server.address();
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    const onward = connect(port, "127.0.0.1");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    for (const end of [socket, onward]) end.on("error", () => {});
    socket.pipe(onward).pipe(socket);
  });
  await new Promise((listening) => proxy.listen(0, "127.0.0.1", listening));
  const address = `http://127.0.0.1:${proxy.address().port}`;
  try {
    // The mock speaks no TLS, so this gets no further than the tunnel.
    vi.stubEnv("HTTPS_PROXY", address);
    vi.stubEnv("HF_ENDPOINT", `https://127.0.0.1:${port}`);
    await expect(fetched(VISION)).rejects.toThrow(/is not in the cache/);
    expect(tunnels.splice(0)).toContain(`127.0.0.1:${port}`);
    vi.stubEnv("HTTP_PROXY", address);
    vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${port}`);
    expect(await fetched(VISION)).toHaveLength(2);
    expect(tunnels).toContain(`127.0.0.1:${port}`);
  } finally {
    proxy.close();
  }
});
