import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { certify, importModel } from "../../../src/index.js";
import { runModel } from "../../../src/pipeline/run.js";
import { certified } from "../../support/certified.js";
import { describeShared, shared } from "../../support/shared.js";
import { expectClose, fixture, problem, readJson, verdictOf } from "./support.js";

describe("real exports", () => {
  it.each(readdirSync(fixture()).filter((name) => readdirSync(fixture(name)).includes("model.onnx")))(
    "%s gives onnxruntime's outputs",
    (name) => {
      const outputs = runModel(fixture(name, "model.onnx"), readJson(fixture(name, "inputs.json")));
      for (const [output, { shape, data }] of Object.entries<{ shape; data }>(
        readJson(fixture(name, "outputs.json")),
      )) {
        expect(outputs[output].shape).toEqual(shape);
        expectClose(outputs[output].data, data, 1e-4);
      }
    },
  );

  it.each(["moe-sparse", "sin-tanh", "trainable-scalars", "external-data"])(
    "%s has the framework's parameter count, and no condition",
    async (name) => {
      const { frameworkParameters: parameters, structure } = readJson(fixture(name, "case.json"));
      expect(await verdictOf(fixture(name, "model.onnx"))).toEqual({ parameters, structure, allow: [] });
    },
  );

  it("keeps GPT-2's masks symbolic, so that the certificate doesn't grow with the sequence", async () => {
    const at = (sequence) => certified(fixture("gpt2-left-padded", "model.onnx"), { dims: { sequence } });
    const [short, long] = [await at(8), await at(64)];
    expect(long.summary.conditions.map(({ kind }) => kind)).toEqual(["literal"]);
    expect(long.text.length).toBeLessThan(short.text.length * 1.05);
  });

  it("certifies a Llama with a million cached positions without a condition", async () => {
    const dims = { sequence: 2, past: 1_000_000, total: 1_000_002 };
    expect(await verdictOf(fixture("llama-kv-cache", "model.onnx"), { dims })).toMatchObject({
      structure: "R_exp",
      allow: [],
    });
  });

  it("names the node when the pinned dimensions don't fit together", async () => {
    const result = await certify(fixture("llama-kv-cache", "model.onnx"), {
      unsigned: true,
      dims: { sequence: 2, past: 6, total: 5 },
    });
    expect(result.errors[0]).toEqual(problem("unreadable", /^Node ".*`dims`/));
  });

  it("refuses a sequence that is longer than the table of positions", async () => {
    const { errors } = await certify(fixture("gpt2-left-padded", "model.onnx"), {
      unsigned: true,
      dims: { sequence: 65 },
    });
    expect(errors).toEqual([problem("unreadable", /index 64 of an axis of length 64.*`dims`/)]);
  });

  it("makes the data file a subject", async () => {
    const { summary } = await certified(fixture("external-data", "model.onnx"));
    expect(summary.subjects.map(({ name }) => name)).toEqual(["model.onnx", "model.onnx.data"]);
  });
});

describe("the SIREN", () => {
  const siren = fixture("siren", "model.onnx");

  it("is refused, for its input and weights and not for its factor of 30", async () => {
    const { errors } = await certify(siren, { unsigned: true });
    expect(errors[0]).toEqual(
      problem("unprovable", /"node_sin".*\n.*input "input", parameter "0.weight" and parameter "0.bias"\./),
    );
  });

  it.each([[{ input: [-1, 1], "*.weight": [-2, 2], "*.bias": [-2, 2] }], [{ "*": [-2, 2] }]])(
    "is certified with the ranges %j",
    async (ranges) => {
      expect(await verdictOf(siren, { ranges })).toEqual({ parameters: 361, structure: "R_an", allow: ["range"] });
    },
  );
});

describeShared("full-size networks without their weights", () => {
  // The floats of ConstantOfShape nodes and of initializers, as the corpus's README lists them.
  const FLOATS = {
    bvlc_alexnet: 60_965_224,
    densenet121: 8_145_384 + 768,
    inception_v1: 6_997_480 + 1_072,
    inception_v2: 11_229_992 + 4_800,
    resnet50: 25_608_360 + 1_793,
    shufflenet: 1_420_032 + 120,
    squeezenet: 1_234_856 + 640,
    vgg19: 143_667_112 + 128,
    zfnet512: 87_250_536 + 1,
  };

  it.each(Object.entries(FLOATS))("%s counts every weight that reaches an output", async (name, floats) => {
    const path = join(shared("corpus", "onnx-zoo-light"), `light_${name}.onnx`);
    const unused = (await importModel(path)).ledger.filter(({ role, type }) => role === "unused" && type === "float32");
    const idle = unused.reduce((total, { size }) => total + Number(size), 0);
    // Two of the files store one float that no node reads.
    expect(idle).toBe(["resnet50", "zfnet512"].includes(name) ? 1 : 0);
    expect(await verdictOf(path)).toMatchObject({ parameters: floats - idle, allow: [] });
  });
});
