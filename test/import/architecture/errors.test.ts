import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { derive } from "../../../src/index.js";
import { bytesOf, errorsOf, exampleNames, linear, network, readJson } from "./support.js";

const one = (node, more = {}) => network([node], more);
const formula = (expression) => one({ gate: "expression", expression });
const own = (gates) => one({ gate: "a" }, { gates });
const chain = (derivative) => own({ a: { chain: [{ name: "f", derivative, initial: 0 }] } });
const shaped = (shape, node) => one(node, { inputs: { x: { shape } } });

describe("a mistake is named, with its path", () => {
  // biome-ignore format: a table
  it.each([
    ["nodes[0].gate", 'Did you mean "layer-norm"?', one({ gate: "LayerNrom" })],
    ["nodes[0].gate", 'Did you mean "mine"?', one({ gate: "minee" }, { gates: { mine: { expression: "x" } } })],
    ["nodes[0].gate", "is missing", one({ units: 3 })],
    ["nodes[0]", "must be an object", one("relu")],
    ["nodes[0].unit", 'Did you mean "units"?', one({ gate: "linear", unit: 3 })],
    ["nodes[0].units", "is missing", one({ gate: "linear" })],
    ["nodes[0].units", "not 0", one(linear(0))],
    ["nodes[0].units", "not 2.5", one(linear(2.5))],
    ["nodes[0].units", "not a dimension", one(linear("width"))],
    ["nodes[0].bias", "true or false, not null", one(linear(2, { bias: null }))],
    ["nodes[0].range", "low end above", one(linear(2, { range: [1, 0] }))],
    ["nodes[0].nodes[1].slope", '"trainable"', one({ gate: "residual", nodes: [linear(4), { gate: "leaky-relu", slope: "x" }] })],
    ["nodes[0].inputs", "takes 2 or more", one({ gate: "add" })],
    ["nodes[0].inputs", "must name its inputs", one(linear(2), { inputs: { a: { shape: [1] }, b: { shape: [1] } } })],
    ["nodes[1].inputs[0]", 'Did you mean "hidden"?', network([linear(2, { name: "hidden" }), linear(2, { inputs: ["hiden"] })])],
    ["nodes[0].inputs[0]", "cycle", network([linear(4, { name: "a", inputs: ["b"] }), linear(4, { name: "b" })])],
    ["nodes[0].inputs[0]", "cycle", one(linear(4, { name: "a", inputs: ["a"] }))],
    ["nodes[0].name", "a second time", one(linear(2, { name: "x" }))],
    ["nodes[1]", "[2, 4], but needs [2, 2]", network([linear(2, { name: "a" }), linear(2, { share: "a" })])],
    ["nodes[1].share", "none of this node's parameters", network([{ name: "a", gate: "relu" }, linear(2, { share: "a" })])],
    ["nodes[1]", 'can\'t set "type"', network([linear(4, { name: "a" }), linear(4, { share: "a", type: "int8" })])],
    ["nodes[1]", "[3] and [4] don't broadcast", network([linear(3), { gate: "add", inputs: ["0", "x"] }])],
    ["nodes[0]", "must keep the shape", one({ gate: "residual", nodes: [linear(1)] })],
    ["nodes[0]", "takes [4] to [2]", one({ gate: "fixed-point", nodes: [linear(2)] })],
    ["nodes[0]", "no batch axis", shaped([1, 3, 8, 8], { gate: "Conv2d", channels: 2, kernel: 1 })],
    ["nodes[0]", "among 3 heads", shaped([2, 4], { gate: "attention", heads: 3 })],
    ["nodes[0]", '"type": "choice:9"', one({ gate: "embedding", vocabulary: 9, units: 2 })],
    ["nodes[0].value", "rows of one length", one({ gate: "constant", value: [[1, 2], [3]] })],
    ["nodes", "at least one node", network([])],
    ["inputs.x.shape[1]", "not -1", shaped([2, -1], linear(2))],
    ["inputs.x.type", '"float32"', one(linear(2), { inputs: { x: { shape: [1], type: "double" } } })],
    ["outputs[0]", "no input or earlier node", one(linear(2), { outputs: ["y"] })],
    ["ouputs", 'Did you mean "outputs"?', one(linear(2), { ouputs: ["0"] })],
    ["tamecert", "is missing", one(linear(2), { tamecert: undefined })],
    ["loss", 'Did you mean "squared"?', one(linear(2), { loss: "square" })],
    ["scale", "is for a regression task", one(linear(2), { task: "binary", scale: 2 })],
    ["nodes[1].units", "given twice", JSON.stringify(network([linear(2), linear(3)])).replace('"units":3', '"units":3,"unit\\u0073":4')],
    ["nodes[0].expression", 'has "x" at character 2', formula("2x")],
    ["nodes[0].expression", "ends where it needs )", formula("(x + 1")],
    ["nodes[0].expression", 'Did you mean "tanh"?', formula("tanhh(x)")],
    ["nodes[0].expression.elu.alfa", 'Did you mean "alpha"?', formula("elu(x, alfa=2)")],
    ["nodes[1].expression", "as a subtraction", network([linear(4, { name: "x-1" }), { gate: "expression", expression: "x-1" }])],
    ["gates.a", '"expression", "nodes" or a "chain"', own({ a: { formula: "x" } })],
    ["gates.b.expression", "inside itself", own({ a: { nodes: [{ gate: "b" }] }, b: { expression: "a(x)" } })],
    ["gates.a", "only in case", own({ a: { expression: "x" }, A: { expression: "x" } })],
    ["gates.a.chain[0].derivative", "must be a polynomial", chain("exp(x)")],
    ["gates.a.chain[0].derivative", "divide only by a number", chain("1/x")],
    ["gates.a.chain[0].derivative", "whole exponents", chain("x^0.5")],
  ])("%s: %s", async (at, words, file) => {
    expect(await errorsOf(file)).toEqual([{ code: "unreadable", at, message: expect.stringContaining(words) }]);
  });

  it("and several are reported at once", async () => {
    const errors = await errorsOf(network([{ gate: "rellu" }, linear(2), { gate: "linear" }]));
    expect(errors.map(({ at }) => at)).toEqual(["nodes[0].gate", "nodes[2].units"]);
  });

  it("as is a comment, which JSON lacks", async () => {
    const [error] = await errorsOf(`// mine\n${JSON.stringify(one(linear(2)))}`);
    expect(error.message).toContain("is not valid JSON");
  });

  it("but a later version of the format is only not supported", async () => {
    expect((await errorsOf(one(linear(2), { tamecert: "architecture/2", novel: 1 })))[0].code).toBe("unsupported");
  });
});

describe("a file that would never end meets a limit", () => {
  const tower = (height, expressionOver) =>
    own(
      Object.fromEntries(
        Array.from({ length: height }, (_, i) => [
          i ? `g${i}` : "a",
          { expression: i + 1 < height ? expressionOver(`g${i + 1}`) : "x" },
        ]),
      ),
    );
  const nested = (depth) => (depth === 0 ? linear(4) : { gate: "residual", nodes: [nested(depth - 1)] });

  it.each([
    ["a repeat of nothing", one({ gate: "repeat", times: 2 ** 50, nodes: [{ gate: "identity" }] })],
    ["a long recurrence", shaped([1e9, 4], { gate: "lstm", units: 4 })],
    ["a crowd of experts", one({ gate: "moe", experts: 1e9, nodes: [linear(2)] })],
    ["the monomials of a long input", shaped([1e9], { gate: "monomials" })],
    [
      "a tower of powers",
      network([linear(4), { gate: "repeat", times: 9e4, nodes: [{ gate: "power", exponent: 64 }] }]),
    ],
    ["gates that each call the next four times", tower(20, (g) => `${g}(${g}(${g}(${g}(x))))`)],
    ["gates nested deep", tower(500, (g) => `${g}(x)`)],
    ["blocks nested deep", one(nested(200))],
    ["brackets nested deep", formula(`${"(".repeat(4000)}x${")".repeat(4000)}`)],
    ["a long expression", formula(`x${"-x".repeat(500_000)}`)],
    ["a polynomial of a high power", chain("((1 + x)^64)^64")],
    ["a number of a high power", chain("((9^64)^64)^64")],
    ["a tiny number", chain("1e-999999999")],
    ["a large file", one(linear(2), { description: " ".repeat(5e6) })],
  ])("%s", async (_, file) => {
    expect((await errorsOf(file))[0].code).toBe("limit");
  });
});

it("no change to one value of an example makes the engine fail", async () => {
  const pathsIn = (value) =>
    typeof value === "object"
      ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((path) => [key, ...path])])
      : [];
  const changed = (value, [key, ...rest], to) =>
    Object.assign(structuredClone(value), { [key]: rest.length > 0 ? changed(value[key], rest, to) : to });
  const places = exampleNames
    .map((name) => readJson("examples", name))
    .flatMap((file) => pathsIn(file).map((path) => [file, path]));
  const values = [
    undefined,
    null,
    0,
    1,
    3,
    -1,
    0.5,
    1e300,
    true,
    "",
    "x",
    "state",
    "relu",
    "constructor",
    [],
    [1],
    [[]],
    {},
  ];
  const change = fc.asyncProperty(fc.constantFrom(...places), fc.constantFrom(...values), async ([file, path], to) => {
    const result = await derive(bytesOf(changed(file, path, to)));
    expect(result.errors?.filter(({ code }) => code === "internal") ?? []).toEqual([]);
  });
  await fc.assert(change, { seed: 1, numRuns: 600 });
});
