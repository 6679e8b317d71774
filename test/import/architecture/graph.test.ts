import { describe, expect, it } from "vitest";
import { importModel } from "../../../src/index.js";
import { bytesOf, certifiedFile, errorsOf, linear, network, summaryOf } from "./support.js";

const count = async (file, options = {}) => Number((await summaryOf(file, options)).parameters);
const predicateOf = async (file, options = {}) => (await certifiedFile(file, options)).certificate.statement.predicate;
const layer = [linear(4), { gate: "relu" }];

describe("parameters", () => {
  it("are counted once if shared, and twice if not", async () => {
    expect(await count(network([linear(4, { name: "a" }), linear(4)]))).toBe(40);
    expect(
      await count(network([linear(4, { name: "a" }), linear(4, { name: "b", share: "a" }), linear(4, { share: "b" })])),
    ).toBe(20);
  });

  it("are fresh in each round of a repeat, unless it is shared", async () => {
    expect(await count(network([{ gate: "repeat", times: 3, nodes: layer }]))).toBe(60);
    expect(await count(network([{ gate: "repeat", times: 3, shared: true, nodes: layer }]))).toBe(20);
    const inner = { gate: "repeat", times: 2, nodes: layer };
    expect(await count(network([{ gate: "repeat", times: 3, shared: true, nodes: [inner] }]))).toBe(40);
    expect(await count(network([{ ...inner, nodes: [{ ...inner, shared: true }] }]))).toBe(40);
  });

  it("are fresh at each use of an own gate, and at each call in an expression", async () => {
    const gates = { twice: { parameters: { a: {} }, expression: "a*linear(x, units=4) + linear(x, units=4)" } };
    expect(await count(network([{ gate: "twice", name: "t" }, { gate: "twice" }], { gates }))).toBe(82);
    expect(
      await count(
        network(
          [
            { gate: "twice", name: "t" },
            { gate: "twice", share: "t" },
          ],
          { gates },
        ),
      ),
    ).toBe(41);
  });

  it("are never tied by an accident of naming", async () => {
    const block = { name: "a", gate: "residual", nodes: [linear(4, { name: "b" })] };
    const [error] = await errorsOf(network([block, linear(4, { name: "a.b" })]));
    expect(error.message).toContain('a second parameter named "a.b.weight"');
  });

  it("keep a bias that the shared node lacks", async () => {
    const nodes = [{ name: "e", gate: "embedding", vocabulary: 5, units: 3 }, linear(5, { share: "e" })];
    expect(await count(network(nodes, { inputs: { x: { shape: [], type: "choice:5" } } }))).toBe(15 + 5);
  });

  it("take their type from the node, the block or the file", async () => {
    const block = { gate: "residual", type: "int8", nodes: [linear(4), linear(4, { type: "float64" })] };
    const { bits } = await summaryOf(network([block, linear(4)], { type: "float16" }));
    expect(Number(bits)).toBe(20 * (8 + 64 + 16));
  });

  it("can be frozen by a node's name or by a glob", async () => {
    const file = network([linear(4, { name: "body" }), linear(2, { name: "head" })]);
    expect(await count(file, { frozen: ["body"] })).toBe(10);
    expect(await count(file, { frozen: ["*.bias"] })).toBe(24);
  });
});

describe("dimensions", () => {
  const file = network([linear("width")], { inputs: { x: { shape: ["batch", "n"] } }, dimensions: { width: 3 } });

  it("come from --dim, else from the file, and a leading batch is 1", async () => {
    expect(await count(file, { dims: { n: 5 } })).toBe(18);
    expect((await predicateOf(file, { dims: { n: 5, width: 2 } })).import.options.dims).toEqual({
      batch: 1,
      n: 5,
      width: 2,
    });
  });

  it("bring a note if one is a batch", async () => {
    expect((await certifiedFile(file, { dims: { n: 5 } })).notes).toContainEqual(
      expect.stringContaining('"batch" axis'),
    );
  });

  it("must all be pinned, and known", async () => {
    expect((await errorsOf(file))[0].message).toContain('`dims: {"n":"N"}`');
    expect((await errorsOf(file, { dims: { n: 5, wdth: 2 } }))[0].message).toContain('"width"');
  });
});

describe("the program", () => {
  it("has one definition for all the rounds of a repeat", async () => {
    const definitionsFor = async (times) =>
      (await predicateOf(network([{ gate: "repeat", times, nodes: layer }]))).definitions;
    expect(await definitionsFor(40)).toEqual(await definitionsFor(1));
  });

  it("ends in a head that the task can drop", async () => {
    const plain = await summaryOf(network([linear(3)]));
    expect((await summaryOf(network([linear(3), { gate: "softmax" }]))).dimension).toEqual(plain.dimension);
  });

  it("leaves out a node that no output reads, and says so", async () => {
    const model = await importModel(bytesOf(network([linear(9, { name: "lost" }), linear(2, { inputs: "x" })])));
    expect(model.notes).toEqual([expect.stringContaining('node "lost"')]);
    expect(model.ledger.filter(({ role }) => role === "unused").map(({ name }) => name)).toEqual([
      "lost.weight",
      "lost.bias",
    ]);
  });

  const file = network([linear(4), { gate: "layer-norm" }, { gate: "leaky-relu" }, linear(2)], { task: "multiclass" });
  const text = JSON.stringify(file, null, 2);
  it.each([
    ["a byte-order mark", `\uFEFF${text}`],
    ["CRLF", text.replaceAll("\n", "\r\n")],
    [
      "other letter cases",
      text.replace("layer-norm", "LayerNorm").replace("leaky-relu", "LEAKY_RELU").replace("multiclass", "MultiClass"),
    ],
    ["an alias", text.replaceAll('"linear"', '"Dense"')],
    ["keys in another order", JSON.stringify(Object.fromEntries(Object.entries(file).reverse()))],
  ])("is the same with %s", async (_, variant) => {
    expect(await predicateOf(variant)).toEqual(await predicateOf(text));
  });
});

describe("the task", () => {
  it.each(["squared", "absolute", "cross-entropy", "kl"])(
    "takes the %s loss and its scale, with no condition",
    async (loss) => {
      const summary = await summaryOf(network([linear(3)], { loss, scale: 4 }));
      expect(summary).toMatchObject({ task: "regression", loss, scale: "4", dimension: { kind: "pseudo" } });
      expect(summary.conditions.map(({ kind }) => kind)).toEqual(["literal"]);
    },
  );

  it("takes a threshold, a class axis and an output from the file", async () => {
    expect((await predicateOf(network([linear(1)], { threshold: 2.5 }))).task).toMatchObject({
      kind: "binary",
      threshold: "2.5",
    });
    const nodes = [linear(2, { name: "a" }), linear(6), { name: "b", gate: "reshape", shape: [3, 2] }];
    const { task } = await predicateOf(network(nodes, { outputs: ["a", "b"], output: "b", classAxis: 0 }));
    expect(task).toEqual({ kind: "multiclass", output: "b", axis: 0 });
  });
});
