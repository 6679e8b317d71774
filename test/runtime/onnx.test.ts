import { describe, expect, it } from "vitest";
import { audit, certify, evaluate } from "../../src/index.js";
import { bools, floats, halves, ints, model } from "../import/onnx/write.js";
import { csv, saved, succeeding } from "../support/rows.js";
import recorded from "./recorded.json";

function evaluated(spec, rows, options = {}, others = {}) {
  const at = saved({ "m.onnx": model(spec), "d.csv": csv(...rows), ...others });
  return succeeding(evaluate(at("m.onnx"), { data: at("d.csv"), ...options }));
}

const inputs = { x: ["batch", 2] };

describe("a row's result is that of running it alone", () => {
  // Alone, each model below answers 0 for every one of these rows.
  const rows = ["a,b,y", "1,0,0", "2,1.9,0", "90,80,0", "3,1,0", "0.004,0.001,0"];

  it("though the model takes the mean of its batch", async () => {
    const nodes = [
      "mean = ReduceMean(x, first)",
      "centred = Sub(x, mean)",
      "big = Mul(centred, hundred)",
      "y = Add(x, big)",
    ];
    const { errors } = await evaluated(
      { opset: 18, inputs, stored: { first: ints([0]), hundred: floats([100]) }, nodes },
      rows,
    );
    expect(errors).toBe("0");
  });

  it("though only an outlier's own score shows that it takes its batch's least", async () => {
    // Together, only the second row's first score moves, and it then loses. No trial looks at that row.
    const nodes = [
      "least = ReduceMin(x, first)",
      "over = Sub(x, least)",
      "far = Sub(over, some)",
      "rare = Relu(far)",
      "y = Sub(x, rare)",
    ];
    const plain = Array.from({ length: 30 }, () => "1,0,0");
    const stored = { first: ints([0]), some: floats([5, 1000]) };
    const { errors } = await evaluated({ inputs, stored, nodes }, ["a,b,y", "1,0,0", "90,80,0", ...plain]);
    expect(errors).toBe("0");
  });

  it("though only a later batch shows that rows affect one another", async () => {
    // Trilu zeroes every row of a batch but the first two. Alone, each "0,9" row is wrong; zeroed, it is right.
    const spec = { inputs, stored: { lead: floats([1, 0]) }, nodes: ["t = Trilu(x)", "y = Add(t, lead)"] };
    const many = Array.from({ length: 8192 }, (_, row) => ([101, 201, 8191].includes(row) ? "0,9,0" : "0,0,0"));
    expect((await evaluated(spec, ["a,b,y", ...many])).errors).toBe("3");
  });

  it("though it is quantised dynamically", async () => {
    const nodes = ["q, scale, zero = DynamicQuantizeLinear(x)", "y = DequantizeLinear(q, scale, zero)"];
    expect((await evaluated({ inputs, nodes }, rows)).errors).toBe("0");
  });

  it("though its output is its input, whose memory the next batch takes", async () => {
    // Three full batches and a short one. Every seventh row is wrong, and there are 1,786 of those below 12,500.
    const many = Array.from({ length: 12_500 }, (_, row) => `${row},${row + (row % 7 === 0 ? 100 : -100)},0`);
    expect((await evaluated({ inputs, nodes: ["y = Identity(x)"] }, ["a,b,y", ...many])).errors).toBe("1786");
  });

  it("though its graph only works for one row", async () => {
    const spec = { inputs, stored: { shape: ints([1, 2]) }, nodes: ["y = Reshape(x, shape)"] };
    expect((await evaluated(spec, rows)).errors).toBe("0");
  });
});

describe("a random model", () => {
  it.each([
    [{ nodes: ["noise = RandomNormalLike(x)", "y = Add(x, noise)"] }],
    [{ stored: { ratio: floats([0.5], []), training: bools([1], []) }, nodes: ["y = Dropout(x, ratio, training)"] }],
  ])("is refused", (spec) =>
    expect(evaluated({ inputs, ...spec }, ["a,b,y", "1,0,0"])).rejects.toThrow(/unsupported.*is random/),
  );
});

describe("inputs", () => {
  const cast = (type) => ({ inputs: { x: { type, shape: ["batch", 2] } }, nodes: [["y = Cast(x)", { to: 1 }]] });

  it.each(["float16", "float64", "int64", "uint8"])("of %s take a row's numbers", async (type) => {
    expect((await evaluated(cast(type), ["a,b,y", "1,2,1", "200,3,0", "5,4,1"])).errors).toBe("1");
  });

  it.each(["1.5", "256", ""])("of uint8 refuse %j, by row and column", (value) =>
    expect(evaluated(cast("uint8"), ["a,b,y", "1,2,1", `1,${value},1`])).rejects.toThrow(
      /row 3, column "b".*whole number from 0 to 255/,
    ),
  );

  it("are found by name where there are several", async () => {
    const half = { type: "float16", shape: ["batch", 1] };
    const spec = {
      inputs: { a: half, b: half },
      stored: { w: halves([0.5]) },
      nodes: ["d = Sub(a, b)", "h = Mul(d, w)", ["y = Cast(h)", { to: 1 }]],
    };
    expect((await evaluated(spec, ["B,other,A,y", "1,x,2,1", "3,x,2,0"])).errors).toBe("0");
  });
});

describe("text", () => {
  // A bag of words. "good" scores for the second class, "bad" for the first, and a second text counts against the first.
  const table = floats(
    Array.from({ length: 24 }, (_, at) => (at === 9 || at === 10 ? 1.25 : 0)),
    [12, 2],
  );
  const ids = { type: "int64", shape: ["batch", "sequence"] };
  const spec = {
    opset: 18,
    inputs: { input_ids: ids, token_type_ids: ids },
    stored: { table, signs: floats([1.25, -1.25], [2, 1]), axis: ints([1]) },
    nodes: [
      "words = Gather(table, input_ids)",
      "sign = Gather(signs, token_type_ids)",
      "signed = Mul(words, sign)",
      ["y = ReduceSum(signed, axis)", { keepdims: 0 }],
    ],
  };
  const beside = {
    "tokenizer.json": recorded.tokenizer,
    "config.json": { id2label: { 0: "NEGATIVE", 1: "POSITIVE" }, max_position_embeddings: 16 },
  };
  const rows = ["idx,sentence,label", "0,Very good!,positive", "1,bad bad good film,NEGATIVE", "2,not good,negative"];

  it("goes through the tokenizer beside the model, past a column of ids", async () => {
    expect(await evaluated(spec, rows, {}, beside)).toMatchObject({ examples: "3", errors: "1" });
  });

  it("may be a pair", async () => {
    const pairs = ["premise,hypothesis,label", "film,good,NEGATIVE", "good,film,POSITIVE"];
    expect((await evaluated(spec, pairs, {}, beside)).errors).toBe("0");
  });

  it("needs a tokenizer", () => expect(evaluated(spec, rows)).rejects.toThrow(/no tokenizer.json beside the model/));

  it("pays nothing for a tokenizer that lies beside the reference too", async () => {
    const files = { "m.onnx": model(spec), "d.csv": csv(...rows), ...beside };
    // A byte at the end makes the reference another file: the field `model_version`, set to 1.
    const [at, before] = [saved(files), saved({ ...files, "m.onnx": Uint8Array.of(...model(spec), 0x28, 1) })];
    const options = { train: at("d.csv"), reference: before("m.onnx") };
    const { certificate } = await succeeding(certify(at("m.onnx"), { ...options, unsigned: true }));
    const checks = { ...options, noSignature: true, model: at("m.onnx"), allow: ["reference"] };
    const { checked, train } = await succeeding(audit(certificate, checks));
    expect(checked.description).toBe(true);
    expect(train.reference.map(({ name }) => name)).toEqual(["m.onnx", "config.json", "tokenizer.json"]);
    expect(Number(train.describedBits)).toBeLessThan(200);
  });

  it("makes the tokenizer a subject, and has no real route, as rows differ in length", async () => {
    const at = saved({ "m.onnx": model(spec), "d.csv": csv(...rows), ...beside });
    const { certificate, summary } = await succeeding(certify(at("m.onnx"), { train: at("d.csv"), unsigned: true }));
    expect(summary.subjects.map(({ name }) => name)).toEqual(["m.onnx", "config.json", "tokenizer.json"]);
    expect(summary.train.routes.real).toBeNull();
    const options = { noSignature: true, model: at("m.onnx"), train: at("d.csv") };
    expect((await succeeding(audit(certificate, options))).notes.join()).toMatch(/agrees with the runtime on 3/);
    const claimed = structuredClone(certificate);
    Object.assign(claimed.statement.predicate.evidence.train, {
      stages: claimed.statement.predicate.claims.dimension.stages,
    });
    claimed.statement.predicate.evidence.train.routes.real = "1";
    await expect(succeeding(audit(claimed, options))).rejects.toThrow(/recount.*rows of another shape/);
  });
});

it("takes a folder of images, with a folder for each class", async () => {
  const [noise, picture] = [Buffer.from(recorded.noise, "base64"), Buffer.from(recorded.pictures[0].file, "base64")];
  const spec = {
    inputs: { x: ["batch", 3, 4, 5] },
    stored: { w: floats(new Array(60).fill(0), [60, 1]), b: floats([2.5]) },
    nodes: ["flat = Flatten(x)", "y = Gemm(flat, w, b)"],
  };
  const files = { "m.onnx": model(spec), "d/cat/1.png": noise, "d/dog/1.png": picture, "d/dog/2.png": noise };
  const options = (at) => ({ data: at("d"), classes: ["cat", "dog"] });
  const at = saved({ ...files, "preprocessor_config.json": recorded.processed[0].config });
  expect(await succeeding(evaluate(at("m.onnx"), options(at)))).toMatchObject({ examples: "3", errors: "1" });
  const bare = saved(files);
  await expect(succeeding(evaluate(bare("m.onnx"), options(bare)))).rejects.toThrow(/cat.1.png.*18 by 13/);
});
