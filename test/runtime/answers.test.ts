import { describe, expect, it } from "vitest";
import { openRunner } from "../../src/runtime/index.js";
import { floats, ints, message, model } from "../import/onnx/write.js";
import { csv, saved } from "../support/rows.js";
import { scored } from "./support.js";

const [FLOAT, INT64, STRING] = [1, 7, 8];
const typed = (name, code) => [12, message([1, name], [2, message([1, message([1, code])])])];
const ROWS = ["a,b", "0.7,0.3", "0.3,0.7", "0.05,0.95"];

/** `y` holds the scores, which are the row itself, and `label` has this type. */
function run(nodes, { stored = {}, code = INT64, rows = ROWS, outputs = ["y"], ...options } = {}) {
  const spec = {
    inputs: { x: ["batch", 2] },
    domains: { "ai.onnx.ml": 3 },
    stored: { one: ints([1], []), cut: floats([0.9], []), ...stored },
    nodes: [
      "y = Identity(x)",
      ["best = ArgMax(y)", { axis: 1, keepdims: 0 }],
      ["p = Gather(y, one)", { axis: 1 }],
      ...nodes,
    ],
    outputs,
    fields: [typed("label", code)],
  };
  const at = saved({ "m.onnx": model(spec), "d.csv": csv(...rows) });
  return scored(at("m.onnx"), at("d.csv"), options);
}

const tuned = ["high = Greater(p, cut)", ["label = Cast(high)", { to: INT64 }]];

describe.each(["native", "embedded"])("in the %s runtime, a label output", (runtime) => {
  it("is the answer, whatever the scores say", async () => {
    const { runner, answers } = await run(tuned, { runtime });
    expect([runner.output, runner.labelOutput, runner.classes, answers]).toEqual(["y", "label", undefined, [0, 0, 1]]);
  });

  it("may be text", async () => {
    const encoder = ["label = ai.onnx.ml:LabelEncoder(best)", { keys_int64s: [1, 0], values_strings: ["ham", "spam"] }];
    const { runner, answers } = await run([encoder], { code: STRING, runtime });
    expect([runner.classes, answers]).toEqual([
      ["spam", "ham"],
      [0, 1, 1],
    ]);
  });
});

describe("a label output", () => {
  it("names the classes in the order of the scores", async () => {
    const { runner, answers } = await run(["label = Gather(table, best)"], { stored: { table: ints([1, 0]) } });
    expect([runner.classes, answers]).toEqual([
      ["1", "0"],
      [0, 1, 1],
    ]);
  });

  it("may be stored as a float", async () => {
    const { answers } = await run([tuned[0], ["label = Cast(high)", { to: FLOAT }]], { code: FLOAT });
    expect(answers).toEqual([0, 0, 1]);
  });

  it("may answer with no class", async () => {
    const stored = { none: ints([-1], []) };
    expect((await run([tuned[0], "label = Where(high, none, best)"], { stored })).answers).toEqual([0, 1, -1]);
  });

  it("is refused if its classes can't be told", () =>
    expect(run(["label = Add(best, best)"])).rejects.toThrow(/answers "2".*which of its 2 classes/));

  it.each([{ outputs: [] }, { output: "label" }])("gives only answers with %j", async (options) => {
    const { runner, rows } = await run(tuned, options);
    expect([runner.output, runner.givesOnlyAnswers, rows.join(" ")]).toEqual(["label", true, "0 0 1"]);
  });

  it("of an argmax alone has as many classes as that looks at", async () =>
    expect((await run(["label = Identity(best)"], { outputs: [] })).rows.join(" ")).toBe("1,0 0,1 0,1"));

  it("belongs to the scores that it is decided from", async () => {
    const nodes = [...tuned, "other = Exp(x)"];
    expect((await run(nodes, { outputs: ["other", "y"] })).runner.output).toBe("y");
    expect((await run(nodes, { outputs: ["other", "y"], output: "other" })).runner.labelOutput).toBeUndefined();
  });

  it("is refused with scores that run against it", async () => {
    const rows = ["a,b", ...Array.from({ length: 10 }, (_, row) => `${row % 2},0.5`)];
    const running = run(["high = Less(p, cut)", "d = Neg(y)", ["label = ArgMax(d)", { axis: 1, keepdims: 0 }]], {
      rows,
    });
    await expect(running).rejects.toThrow(/run against the label/);
  });

  it("is refused where the scores are NaN", () =>
    expect(run(["label = Identity(best)"], { rows: [...ROWS, ",1"] })).rejects.toMatchObject({ row: 3 }));
});

it("a two-class SVM's scores rise with their classes, and its witness is the graph's own", async () => {
  // The decision is the first value, and above 0 it is a vote for the first class.
  const svm = {
    ...{ classlabels_ints: [0, 1], vectors_per_class: [1, 1], kernel_type: "LINEAR", kernel_params: [0.5, 0.5, 1.5] },
    ...{ support_vectors: [0.5, 0.25, -0.5, 0.25], coefficients: [1.5, -1.5], rho: [0.25] },
  };
  const spec = { inputs: { x: ["batch", 2] }, domains: { "ai.onnx.ml": 3 }, outputs: ["label", "y"] };
  const at = saved({
    "m.onnx": model({ ...spec, nodes: [["label, y = ai.onnx.ml:SVMClassifier(x)", svm]] }),
    "d.csv": csv("a,b", "2,0", "-2,0"),
  });
  const { rows, answers, session } = await scored(at("m.onnx"), at("d.csv"));
  expect([answers, rows]).toEqual([
    [0, 1],
    [
      [3.25, -3.25],
      [-2.75, 2.75],
    ],
  ]);
  const { expected } = await session.witness([{ kind: "numbers", width: 2, values: Float64Array.of(2, 0) }]);
  await session.close();
  expect([...expected]).toEqual([-3.25, 3.25]);
});

describe("a cast to an integer", () => {
  const cast = (row) => {
    const nodes = ["s = Sqrt(x)", ["i = Cast(s)", { to: 6 }], ["y = Cast(i)", { to: FLOAT }]];
    const at = saved({ "m.onnx": model({ inputs: { x: ["batch", 2] }, nodes }), "d.csv": csv("a,b", "5,9", row) });
    return scored(at("m.onnx"), at("d.csv"));
  };

  it("is run for values that fit", async () => expect((await cast("1,17")).rows.join(" ")).toBe("2,3 1,4"));

  it.each([",1", "-1,1", "1e30,1"])("is refused for the row %s", (row) =>
    expect(cast(row)).rejects.toMatchObject({ row: 1, message: expect.stringContaining("runtimes differ") }),
  );
});

it("an export of a one-logit head has its pipeline's sigmoid, unless the graph applies it", () => {
  const linkAfter = (op) => {
    const spec = {
      inputs: { pixel_values: ["batch", 1] },
      nodes: [`logits = ${op}(pixel_values)`],
      outputs: ["logits"],
    };
    const at = saved({ "m.onnx": model(spec), "config.json": { id2label: { 0: "LABEL_0" } } });
    return openRunner(at("m.onnx"), {}).link;
  };
  expect(["Neg", "Sigmoid"].map(linkAfter)).toEqual(["sigmoid", undefined]);
});

it.each([
  ["a pickle", Buffer.from("\x80\x04\x95 and more bytes", "latin1")],
  ["an unknown format", Buffer.from("CBM1 and more bytes")],
  ["GGUF", Buffer.from("GGUF\x03\0\0\0")],
])("%s leads to scores from elsewhere", (_, bytes) =>
  expect(() => openRunner(bytes, {})).toThrow(
    expect.objectContaining({
      message: expect.stringMatching(/--evidence-only.*--predictions|evidenceOnly.*predictions/),
    }),
  ),
);
