import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { Refusal } from "../../../src/base/errors.js";
import { bytesSource } from "../../../src/base/source.js";
import { loadModel, NO_OPTIONS } from "../../../src/import/index.js";
import { onnx } from "../../../src/import/onnx/index.js";
import { operators } from "../../../src/import/onnx/operators/index.js";
import { readTensorFile } from "../../../src/import/onnx/proto/tensor.js";
import { fixture, load, problem, problemsOf, readJson } from "./support.js";
import { bools, floats, ints, message, model, Stored } from "./write.js";

describe("tensors", () => {
  const packed = (...bytes) => Uint8Array.from(bytes);

  it.each([
    ["packed float_data", 1, [[4, new Uint8Array(Float32Array.of(1.5, -2).buffer)]], [1.5, -2]],
    [
      "unpacked float_data",
      1,
      [
        [4, { float: 1.5 }],
        [4, { float: -2 }],
      ],
      [1.5, -2],
    ],
    [
      "int64_data",
      7,
      [
        [7, -1],
        [7, 2 ** 40],
      ],
      [-1, 2 ** 40],
    ],
    ["packed int32_data", 6, [[5, packed(0x96, 0x01, 0x03)]], [150, 3]],
    [
      "float16 bits in int32_data",
      10,
      [
        [5, 0x3c00],
        [5, 0xc100],
      ],
      [1, -2.5],
    ],
    ["a byte of int4 in int32_data", 22, [[5, 0xf7]], [7, -1]],
  ])("are read from %s", (_, type, fields, values) => {
    expect(Array.from(readTensorFile(message([1, 2], [2, type], ...fields)).data.values())).toEqual(values);
  });

  it.each([9, 4])("stay on disk, in field %i of an initializer or a Constant node", (field) => {
    const large = new Stored("float32", [1000, 1000], [], [[field, new Uint8Array(4_000_000)]]);
    const nodes = [["v = Constant()", { value: large }], "h = Gather(v, x)", "t = Transpose(w)", "y = MatMul(h, t)"];
    const file = bytesSource(
      model({ inputs: { x: { type: "int64", shape: [1] } }, stored: { w: large }, nodes }),
      "model",
    );
    let bytesRead = 0;
    const read = (offset, length) => {
      bytesRead += length;
      return file.read(offset, length);
    };
    onnx.read({ file: { ...file, read } }, { options: NO_OPTIONS });
    expect(bytesRead).toBeLessThan(file.size / 50);
  });
});

describe("external data", () => {
  const scratch = mkdtempSync(join(tmpdir(), "tamecert-onnx-"));
  afterAll(() => rmSync(scratch, { recursive: true }));
  mkdirSync(join(scratch, "model", "data"), { recursive: true });
  for (const name of ["outside.bin", "model/data/w.bin"]) writeFileSync(join(scratch, name), Float32Array.of(9, 2, 3));

  const bytesFor = (entries) => {
    const fields = Object.entries(entries).map(([key, value]) => [13, message([1, key], [2, value])]);
    const w = new Stored("float32", [2], [], [...fields, [14, 1]]);
    return model({ inputs: { x: [2] }, stored: { w }, nodes: ["y = Mul(x, w)"] });
  };
  const loadWith = (entries) => {
    writeFileSync(join(scratch, "model", "model.onnx"), bytesFor(entries));
    return loadModel(join(scratch, "model", "model.onnx"));
  };

  it("is read at its offset, and named by its relative path", () => {
    const { files, outputs } = loadWith({ location: "./data/w.bin", offset: "4" });
    expect(files.map(({ name }) => name)).toEqual(["model.onnx", "data/w.bin"]);
    expect(Array.from(outputs[0].tensor.node.premises[1].data.values())).toEqual([2, 3]);
  });

  it.each([
    [{ location: "../outside.bin" }, /outside its folder/],
    [{ location: "data/../../outside.bin" }, /outside its folder/],
    [{ location: join(scratch, "outside.bin") }, /outside its folder/],
    [{ location: "absent.bin" }, /no such file/],
    [{ location: "data/w.bin", offset: "8" }, /truncated/],
    [{ location: "data/w.bin", offset: "-4" }, /truncated/],
  ])("is refused for %j", (entries, why) => {
    expect(problemsOf(() => loadWith(entries))).toEqual([problem("unreadable", why)]);
  });

  it("needs a path, not bytes", () => {
    expect(problemsOf(() => loadModel(bytesFor({ location: "w.bin" })))).toEqual([problem("usage", /Give its path/)]);
  });
});

describe("damaged files", () => {
  const originals = ["moe-sparse", "sin-tanh", "llama-kv-cache"].map((name) => ({
    bytes: readFileSync(fixture(name, "model.onnx")),
    dims: readJson(fixture(name, "case.json")).dims,
  }));
  const endsCleanly = (attempt) => {
    try {
      attempt();
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
    }
  };

  it("are refused wherever they are cut", () => {
    const { bytes } = originals[1];
    for (let length = 0; length < bytes.length; length++) {
      expect(problemsOf(() => loadModel(bytes.subarray(0, length)))[0].code).toBe("unreadable");
    }
  });

  it("end in a result or a refusal when bytes are changed or huge lengths put in", () => {
    const huge = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f];
    const patch = fc.oneof(fc.uint8Array({ minLength: 1, maxLength: 1 }), fc.constant(Uint8Array.from(huge)));
    const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), patch), { minLength: 1, maxLength: 3 });
    const property = fc.property(fc.constantFrom(...originals), edits, ({ bytes, dims }, changes) => {
      const damaged = Uint8Array.from(bytes);
      for (const [at, written] of changes) damaged.set(written, at % (bytes.length - huge.length));
      endsCleanly(() => loadModel(damaged, { options: { ...NO_OPTIONS, dims } }));
    });
    fc.assert(property, { seed: 7, numRuns: 150 });
  });

  it("end in a result or a refusal for any operator on any small or huge operands", () => {
    const number = fc.constantFrom(0, 1, 2, 3, -1, -2, 2 ** 31, 2 ** 62, -(2 ** 62));
    const operand = fc.constantFrom("x", "cube", "index", "list", "one", "none", "");
    const names = "axis axes perm to k split keepdims blocksize batch_dims num_outputs starts ends shape upper".split(
      " ",
    );
    const attributes = fc.dictionary(fc.constantFrom(...names), fc.oneof(number, fc.array(number, { maxLength: 3 })), {
      maxKeys: 1,
    });
    const inputs = { x: [2, 3], cube: [1, 2, 2, 2], index: { type: "int64", shape: [2] } };
    const property = fc.property(
      fc.constantFrom(...operators.get("").keys()),
      fc.constantFrom(1, 9, 13, 23),
      fc.array(operand, { maxLength: 4 }),
      attributes,
      fc.array(number, { maxLength: 4 }),
      (op, opset, operands, given, list) => {
        const stored = { list: ints(list), one: ints(list[0] ?? 1), none: floats([]) };
        endsCleanly(() => load({ opset, inputs, stored, nodes: [[`y = ${op}(${operands})`, given]] }));
      },
    );
    fc.assert(property, { seed: 7, numRuns: 3000 });
  });

  const x = { x: [1] };
  const calling = (name) => ({ inputs: ["u"], nodes: [`h = local:${name}(u)`, `y = local:${name}(h)`] });
  const doubling = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`F${at}`, calling(`F${at + 1}`)]));
  const body = { inputs: { i: [], go: [], h: [1] }, nodes: ["next = Relu(h)", "still = Not(no)"] };
  const stored = { n: ints(2 ** 62), yes: bools(1), no: bools(0), shape: ints([2 ** 26, 2 ** 26]) };
  const chain = Array.from({ length: 5000 }, (_, at) => `c${at + 1} = Neg(c${at})`);

  it.each([
    ["a function that calls itself", { functions: { F: calling("F") }, nodes: ["y = local:F(x)"] }, "unreadable"],
    ["functions that double at each level", { functions: doubling, nodes: ["y = local:F0(x)"] }, "limit"],
    [
      "a huge trip count",
      { stored, nodes: [["y = Loop(n, yes, x)", { body: { ...body, outputs: ["go", "next"] } }]] },
      "limit",
    ],
    [
      "a loop that never ends",
      { stored, nodes: [["y = Loop(, yes, x)", { body: { ...body, outputs: ["still", "next"] } }]] },
      "limit",
    ],
    [
      "a shape that its data doesn't fill",
      { stored: { w: floats([1], [2 ** 40]) }, nodes: ["y = Mul(x, w)"] },
      "unreadable",
    ],
    [
      "a shape read from a huge constant",
      { stored, nodes: ["w = ConstantOfShape(shape)", "n1 = ReduceSum(w)", "y = Expand(x, n1)"] },
      "unsupported",
    ],
    [
      "a very long chain of constants",
      { stored: { c0: floats([0.5]) }, nodes: [...chain, "y = Mul(x, c5000)"] },
      "unsupported",
    ],
  ])("are refused for %s", (_, spec, code) => {
    expect(problemsOf(() => load({ inputs: x, ...spec })).map((each) => each.code)).toEqual([code]);
  });

  it("are refused for subgraphs that nest without end", () => {
    let graph = { nodes: ["y = Relu(x)"] };
    for (let depth = 0; depth < 100; depth++) graph = { nodes: [["y = If(x)", { then_branch: graph }]] };
    expect(problemsOf(() => load({ inputs: x, ...graph }))).toEqual([problem("unreadable", /nest too deeply/)]);
  });
});
