import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { certify, compress } from "../../src/index.js";
import { floats, halves, ints, message, model, Stored } from "../import/onnx/write.js";
import { csv, saved, succeeding } from "../support/rows.js";
import { argmax, drawn, linear, normals, relu, rowsOf, transposed } from "./problems.js";

const inputs = { x: ["batch", 6] };
const [w, b, v, c] = [drawn([8, 6]), drawn([8], 0.3), drawn([3, 8]), drawn([3], 0.3)];
const hidden = (x) => relu(linear(x, w, b));
const classes = rowsOf(1500, 6, (x) => argmax(linear(hidden(x), v, c)));
const gemm = (text) => [text, { transB: 1 }];
const network = (stored) =>
  model({
    inputs,
    stored,
    nodes: [gemm("h = Gemm(x, w, b)"), "r = Relu(h)", gemm("s = Gemm(r, v, c)"), "y = Softmax(s)"],
  });
const zerosLike = (stored) =>
  Object.fromEntries(
    Object.entries(stored).map(([name, { type, shape, data }]) => [
      name,
      new Stored(
        type,
        shape,
        data.map(() => 0),
      ),
    ]),
  );

/** Compresses, and demands that `certify` states the same of the old files and of the new. */
async function compressed(files, options = {}) {
  const at = saved(files);
  const given = { train: at("train.csv"), reference: files["old/m.onnx"] && at("old/m.onnx"), ...options };
  const result = await succeeding(compress(at("m.onnx"), given));
  const after = saved(Object.fromEntries(result.files));
  for (const [path, { errors, describedBits, routes }] of [
    [at("m.onnx"), result.before],
    [after("m.onnx"), result.after],
  ]) {
    const { summary } = await succeeding(
      certify(path, { ...given, unsigned: true, evidenceOnly: routes.stored === null }),
    );
    expect(summary.train).toMatchObject({
      errors,
      describedBits,
      routes: { described: expect.closeTo(routes.described, 4) },
    });
  }
  expect(result.files.get("m.onnx").length).toBe(files["m.onnx"].length);
  return result;
}

function expectShorter({ before, after }, mostLoss) {
  expect(Number(after.describedBits)).toBeLessThan(0.6 * Number(before.describedBits));
  expect(after.bound).toBeLessThan(before.bound);
  expect(after.loss).toBeLessThan(mostLoss);
}

const filesOf = (write, stored, train) => ({
  "m.onnx": write(stored),
  "old/m.onnx": write(zerosLike(stored)),
  "train.csv": train,
});

describe("compress, on ONNX", { timeout: 180_000 }, () => {
  it("rounds every layer of a network, gives the same bytes twice, and reports its progress", async () => {
    const files = filesOf(network, { w, b, v, c }, classes);
    const result = await compressed(files);
    expectShorter(result, 0.1);
    const [at, shown] = [saved(files), []];
    const options = {
      train: at("train.csv"),
      reference: at("old/m.onnx"),
      onProgress: (progress) => shown.push(progress),
    };
    const again = await succeeding(compress(readFileSync(at("m.onnx")), { ...options, name: "m.onnx" }));
    expect(Buffer.from(again.files.get("m.onnx"))).toEqual(Buffer.from(result.files.get("m.onnx")));
    expect(shown.map(({ activity }) => activity).join()).toMatch(/running the model.*trial 1.*last layer/);
    expect(shown.at(-1).done).toBe(1);
  });

  it("leaves a frozen backbone as it is, and runs no trials for a head alone", async () => {
    const shown = [];
    const files = {
      "m.onnx": network({ w, b, v, c }),
      "old/m.onnx": network({ w, b, ...zerosLike({ v, c }) }),
      "train.csv": classes,
    };
    const result = await compressed(files, { onProgress: ({ activity }) => shown.push(activity) });
    expectShorter(result, 0.06);
    expect(result.changed).toEqual(["v", "c"]);
    expect(Buffer.from(result.files.get("m.onnx")).includes(Buffer.from(w.bytes("w")))).toBe(true);
    expect(shown.join()).not.toMatch(/trial/);
  });

  it("rounds a binary classifier in half precision, stored as MatMul and Add", async () => {
    const [weight, bias] = [drawn([1, 30]), floats([0.5])];
    const write = (stored) =>
      model({
        inputs: { x: ["batch", 30] },
        stored,
        nodes: [
          ["h = Cast(x)", { to: 10 }],
          "p = MatMul(h, w)",
          "s = Add(b, p)",
          ["f = Cast(s)", { to: 1 }],
          "y = Sigmoid(f)",
        ],
      });
    const train = rowsOf(1500, 30, (x) => Number(linear(x, weight, bias)[0] > 0));
    expectShorter(
      await compressed(filesOf(write, { w: halves(weight.data, [30, 1]), b: halves(bias.data) }, train)),
      0.08,
    );
  });

  it("rounds a regressor whose weights are in a data file", async () => {
    const last = drawn([1, 8], 0.3);
    const external = (shape, offset) =>
      new Stored(
        "float32",
        shape,
        [],
        [
          [13, message([1, "location"], [2, "m.data"])],
          [13, message([1, "offset"], [2, String(offset)])],
          [14, 1],
        ],
      );
    const graph = model({
      inputs,
      stored: { w: external([6, 8], 0), b: external([8], 192), v: external([8, 1], 224) },
      nodes: ["h = Gemm(x, w, b)", "r = Relu(h)", "y = MatMul(r, v)"],
    });
    const data = new Uint8Array(Float32Array.from([...transposed(w).data, ...b.data, ...last.data]).buffer);
    const train = rowsOf(1500, 6, (x) => linear(hidden(x), last)[0]);
    const files = {
      "m.onnx": graph,
      "m.data": data,
      "old/m.onnx": graph,
      "old/m.data": new Uint8Array(data.length),
      "train.csv": train,
    };
    const result = await compressed(files, { task: "regression", scale: 2 });
    expectShorter(result, 0.05);
    expect(Buffer.from(result.files.get("m.onnx"))).toEqual(Buffer.from(graph));
  });

  it("rounds the attributes of scikit-learn's operators, with no reference", async () => {
    const [weight, scale] = [drawn([3, 20]), normals(20).map(Math.exp)];
    const nodes = [
      ["s = ai.onnx.ml:Scaler(x)", { offset: { floats: scale.map(() => 0) }, scale }],
      [
        "label, y = ai.onnx.ml:LinearClassifier(s)",
        { coefficients: weight.data, intercepts: c.data, classlabels_ints: [0, 1, 2], post_transform: "SOFTMAX" },
      ],
    ];
    const train = rowsOf(3000, 20, (x) =>
      argmax(
        linear(
          x.map((value, index) => value * scale[index]),
          weight,
          c,
        ),
      ),
    );
    const { before, after, changed } = await compressed({
      "m.onnx": model({ inputs: { x: ["batch", 20] }, nodes, domains: { "ai.onnx.ml": 1 } }),
      "train.csv": train,
    });
    expect(changed).toEqual(expect.arrayContaining(["s/scale", "label/coefficients"]));
    expect(after.routes.described).toBeLessThan(before.routes.described - 0.05);
  });

  it("rounds weights inside a branch, of a model that takes one row at a time", async () => {
    const weight = drawn([3, 6]);
    const branch = (stored, output) => ({
      stored,
      nodes: [`${output} = MatMul(x, w)`],
      outputs: [output],
      fields: [[2, output]],
    });
    const write = (stored) =>
      model({
        inputs: { x: [1, 6] },
        stored: { yes: new Stored("bool", [], [1]) },
        nodes: [["y = If(yes)", { then_branch: branch(stored, "t"), else_branch: branch(zerosLike(stored), "e") }]],
      });
    expectShorter(
      await compressed(
        filesOf(
          write,
          { w: transposed(weight) },
          rowsOf(400, 6, (x) => argmax(linear(x, weight))),
        ),
      ),
      0.15,
    );
  });

  it("runs the whole graph in each trial where it would be cut at a sequence", async () => {
    const weight = drawn([3, 6]);
    const nodes = [
      "all = SequenceConstruct(x)",
      "more = SequenceInsert(all, w)",
      "a = SequenceAt(more, first)",
      "z = SequenceAt(more, second)",
      "y = MatMul(a, z)",
    ];
    const write = (stored) => model({ inputs, stored: { ...stored, first: ints(0), second: ints(1) }, nodes });
    const result = await compressed(
      filesOf(
        write,
        { w: transposed(weight) },
        rowsOf(400, 6, (x) => argmax(linear(x, weight))),
      ),
    );
    expectShorter(result, 0.15);
    expect(result.notes.join()).toMatch(/can't be cut/);
  });

  it("gives back a model whose weights are its reference's", async () => {
    const bytes = network({ w, b, v, c });
    const { before, after, changed, notes, files } = await compressed({
      "m.onnx": bytes,
      // The field `model_version` makes it another file.
      "old/m.onnx": Uint8Array.of(...bytes, 0x28, 1),
      "train.csv": classes,
    });
    expect([after, changed, Buffer.from(files.get("m.onnx"))]).toEqual([before, [], Buffer.from(bytes)]);
    expect(notes.join()).toMatch(/as it was/);
  });

  it("never makes the guarantee worse, or trades the task for a short description", async () => {
    const train = rowsOf(12, 6, (x) => argmax(linear(hidden(x), v, c)));
    const { before, after, baseline, notes } = await compressed(filesOf(network, { w, b, v, c }, train));
    expect(after.bound).toBeLessThanOrEqual(before.bound);
    expect(after.loss).toBeLessThanOrEqual(baseline / 2);
    expect(notes.join()).toMatch(/no better than a constant answer/);
  });

  it("names the row of a bad label, asks for rows, and stops when told to", async () => {
    const at = saved({
      "m.onnx": network({ w, b, v, c }),
      "bad.csv": classes + csv("1,1,1,1,1,1,7"),
      "train.csv": classes,
    });
    const run = (options) => succeeding(compress(at("m.onnx"), options));
    await expect(run({ train: at("bad.csv") })).rejects.toThrow(/bad.csv.*150[12].*7/);
    await expect(run({})).rejects.toThrow(/\[usage\].*`train`/);
    const stopper = new AbortController();
    const onProgress = ({ activity }) => activity.startsWith("trial") && stopper.abort();
    await expect(run({ train: at("train.csv"), signal: stopper.signal, onProgress })).rejects.toThrow(/\[aborted\]/);
  });
});
