import { describe, expect, it } from "vitest";
import { certify } from "../../../src/index.js";
import { certified } from "../../support/certified.js";
import { seeded } from "./mutation.js";
import { audited, expectClose, load, problem, rolesOf, run, verdictOf } from "./support.js";
import { bools, floats, halves, ints, type ModelSpec, model, type NodeSpec, Stored, weights } from "./write.js";

const random = seeded(3);
const listOf = (length, entry) => Array.from({ length }, (_, at) => entry(at));
const x = { x: [1, 4] };
const wide = { x: [1, 200] };
const LEARNED = Math.fround(0.7312958);
const coins = listOf(200, () => Number(random() < 0.5));
const columns = coins.flatMap((coin, at) => (coin ? at : []));
const errorsOf = async (spec: ModelSpec, options = {}) =>
  (await certify(model(spec), { unsigned: true, ...options })).errors;

/** `count` parts, each of which gives `p0`, `p1`, …, and their sum. */
const summed = (count, part): NodeSpec[] => [
  ...listOf(count, part).flat(),
  `y = Sum(${listOf(count, (at) => `p${at}`).join(", ")})`,
];
const numbered = (count, name, value) => Object.fromEntries(listOf(count, (at) => [`${name}${at}`, value(at)]));

describe("an operator's coefficient", () => {
  const alpha = { alpha: LEARNED };
  const branch = (name) => ({ nodes: [[`${name} = Elu(x)`, alpha]], outputs: [name] });

  it.each<[string, number, Omit<ModelSpec, "inputs">]>([
    ["LeakyRelu", 1, { nodes: [["y = LeakyRelu(x)", alpha]] }],
    ["HardSigmoid", 2, { nodes: [["y = HardSigmoid(x)", { ...alpha, beta: LEARNED / 3 }]] }],
    ["an old Clip", 1, { opset: 6, nodes: [["y = Clip(x)", { min: LEARNED }]] }],
    ["an old Pad", 1, { opset: 6, nodes: [["y = Pad(x)", { pads: [0, 1, 0, 0], value: LEARNED }]] }],
    ["an operator on constants", 5, { stored: { w: weights(4) }, nodes: [["v = Elu(w)", alpha], "y = Mul(x, v)"] }],
    [
      "FusedGemm",
      5,
      {
        domains: { "com.microsoft": 1 },
        stored: { w: weights(4, 1) },
        nodes: [["y = com.microsoft:FusedGemm(x, w)", { activation: "LeakyRelu", activation_alpha: LEARNED }]],
      },
    ],
    [
      "two calls of a function",
      2,
      {
        functions: { F: { inputs: ["u"], nodes: [["y = LeakyRelu(u)", { alpha: { reference: "slope" } }]] } },
        nodes: [
          ["h = local:F(x)", { slope: LEARNED }],
          ["y = local:F(h)", { slope: LEARNED / 3 }],
        ],
      },
    ],
    [
      "the branches of an If",
      2,
      {
        nodes: [
          "s = ReduceSum(x)",
          ["c = Cast(s)", { to: 9 }],
          ["y = If(c)", { then_branch: branch("a"), else_branch: branch("b") }],
        ],
      },
    ],
  ])("is counted if it is arbitrary, in %s", async (_, parameters, spec) => {
    expect(await verdictOf({ inputs: x, ...spec })).toMatchObject({ parameters, allow: [] });
  });

  it("is evaluated at its stored value", () => {
    expectClose(run({ inputs: x, nodes: [["y = LeakyRelu(x)", alpha]] }, { x: [-2, 0, 1, 2] }).y.data, [
      -2 * LEARNED,
      0,
      1,
      2,
    ]);
  });

  it("is declared where it can't be a parameter", async () => {
    const spec = {
      inputs: x,
      stored: { g: weights(4) },
      nodes: [["y = LayerNormalization(x, g)", { epsilon: LEARNED }]],
    };
    expect(await verdictOf(spec)).toMatchObject({ parameters: 4, allow: ["frozen"] });
    expect(await errorsOf(spec, { trainable: ["*@epsilon"] })).toEqual([problem("unsupported", /known at import/)]);
  });

  it("is a literal if it is short, unless a pattern with @ names it", () => {
    const spec = {
      inputs: x,
      stored: { w: weights(4) },
      nodes: ["h = Mul(x, w)", ["y = LeakyRelu(h)", { alpha: 0.2 }]],
    };
    expect(rolesOf(spec, { trainable: ["*"] })["y_node@alpha"]).toBe("fixed");
    expect(rolesOf(spec, { trainable: ["*@alpha"] })["y_node@alpha"]).toBe("parameter");
  });
});

describe("the budget", () => {
  const slopes = (count, slope) => ({
    inputs: x,
    nodes: summed(count, (at) => [[`p${at} = LeakyRelu(x)`, { alpha: slope(at) }]]),
  });
  const gathers = (places) => ({
    inputs: wide,
    stored: numbered(places.length, "i", (at) => ints(places[at])),
    nodes: summed(places.length, (at) => [[`p${at} = Gather(x, i${at})`, { axis: 1 }]]),
  });
  const windows = (stored) => ({
    inputs: x,
    stored: { a: floats(0), n: floats(4), d: floats(1), zero: floats(0), ...stored },
    nodes: [
      "r = Range(a, n, d)",
      ...summed(40, (at) => [`m${at} = Less(r, c${at})`, `p${at} = Where(m${at}, x, zero)`]),
    ],
  });

  it.each<[string, number, ModelSpec]>([
    ["16 round slopes", 0, slopes(16, (at) => (at + 1) / 100)],
    ["17 round slopes", 17, slopes(17, (at) => (at + 1) / 100)],
    ["100 equal slopes", 0, slopes(100, () => 0.2)],
    ["a round slope among arbitrary ones", 5, slopes(5, (at) => (at ? LEARNED / (at + 0.1) : 0.2))],
    ["the steps of an unrolled loop", 0, gathers(listOf(200, (at) => at))],
    ["chosen columns, one by one", columns.filter((at) => at > 3).length, gathers(columns)],
    ["round edges of windows", 40, windows(numbered(40, "c", (at) => floats(at + 1.5)))],
    ["float16 edges of windows", 40, windows(numbered(40, "c", (at) => halves(1.5 + at * 0.0531)))],
    [
      "stored switches",
      coins.filter((coin) => !coin).length,
      {
        inputs: x,
        stored: { zero: floats(0), ...numbered(200, "s", (at) => bools(coins[at])) },
        nodes: summed(200, (at) => [`p${at} = Where(s${at}, x, zero)`]),
      },
    ],
  ])("counts, of %s, %i", async (_, parameters, spec) => {
    expect(await verdictOf(spec)).toMatchObject({ parameters, allow: [] });
  });

  it.each([
    ["declares too many chosen places in a sequence", columns, ["frozen"]],
    ["takes each place of a sequence in turn", listOf(200, (at) => at), []],
  ])("%s", async (_, places, allow) => {
    const nodes = ["q = SplitToSequence(x)", ...summed(places.length, (at) => [`p${at} = SequenceAt(q, k${at})`])];
    const stored = numbered(places.length, "k", (at) => ints([places[at]], []));
    expect((await verdictOf({ inputs: { x: [200] }, stored, nodes })).allow).toEqual(allow);
  });

  it("declares too many starts of slices", async () => {
    const slice = (at) => [[`p${at} = Slice(x)`, { starts: [columns[at]], ends: [columns[at] + 1], axes: [1] }]];
    expect((await verdictOf({ opset: 9, inputs: wide, nodes: summed(columns.length, slice) })).allow).toEqual([
      "frozen",
    ]);
  });
});

describe("a table that follows no rule", () => {
  const ml = { "ai.onnx.ml": 3 };
  const word = { x: { type: "string", shape: [1, 1] } };
  const words = columns.map((at) => `w${at}`);
  const oneHot: NodeSpec = ["h = ai.onnx.ml:OneHotEncoder(x)", { cats_strings: words }];
  const labelled = (keys, values_strings): NodeSpec[] => [
    ["s = ai.onnx.ml:LabelEncoder(x)", { ...keys, values_strings, default_string: "no" }],
    ["y = ai.onnx.ml:LabelEncoder(s)", { keys_strings: ["yes"], values_floats: { floats: [1] } }],
  ];
  const n = columns.length;

  it.each<[string, number, ModelSpec]>([
    ["chosen columns", n, { inputs: wide, stored: { i: ints(columns) }, nodes: [["y = Gather(x, i)", { axis: 1 }]] }],
    [
      "a mask in long runs",
      200,
      {
        inputs: wide,
        stored: { m: bools(listOf(200, (at) => coins[at >> 3])), zero: floats(0) },
        nodes: ["y = Where(m, x, zero)"],
      },
    ],
    [
      "a mask of −∞, beside its zeros",
      400,
      {
        inputs: wide,
        stored: { m: floats(coins.map((coin) => (coin ? 0 : -Infinity))) },
        nodes: ["s = Add(x, m)", "y = Softmax(s)"],
      },
    ],
    [
      "labels for numbers",
      201 + 2,
      {
        domains: ml,
        inputs: { x: { type: "int64", shape: [1, 1] } },
        nodes: labelled(
          { keys_int64s: listOf(200, (at) => at) },
          coins.map((coin) => (coin ? "yes" : "no")),
        ),
      },
    ],
    [
      "one label for chosen words",
      n + 1 + 2,
      {
        domains: ml,
        inputs: word,
        nodes: labelled(
          { keys_strings: words },
          words.map(() => "yes"),
        ),
      },
    ],
    ["categories with no weights", n, { domains: ml, inputs: word, nodes: [oneHot, "y = ReduceSum(h)"] }],
    [
      "only the weights of categories that have them",
      n,
      { domains: ml, inputs: word, stored: { w: weights(n, 1) }, nodes: [oneHot, "y = MatMul(h, w)"] },
    ],
    [
      "words that an input is compared with",
      n,
      {
        inputs: word,
        stored: { t: new Stored("string", [n], words) },
        nodes: ["e = Equal(x, t)", ["y = Cast(e)", { to: 1 }]],
      },
    ],
  ])("is counted: %s", async (_, parameters, spec) => {
    expect(await verdictOf(spec)).toMatchObject({ parameters, allow: [] });
  });
});

describe("a value that decides a shape", () => {
  const compressed = (m) => ({
    inputs: wide,
    stored: { m },
    nodes: [["h = Compress(x, m)", { axis: 1 }], "y = Softmax(h)"],
  });
  const prefix = bools(listOf(200, (at) => Number(at < 50)));

  it.each<[string, ModelSpec, object?]>([
    ["a mask", compressed(bools(coins))],
    ["a mask that --frozen names", compressed(bools(coins)), { frozen: ["m"] }],
    ["a band that --frozen names", compressed(prefix), { frozen: ["m*"] }],
    [
      "scores",
      {
        inputs: wide,
        stored: { m: floats(coins.map((coin) => coin * LEARNED)) },
        nodes: ["i = NonZero(m)", ["y = Gather(x, i)", { axis: 1 }]],
      },
    ],
    [
      "the step of a range",
      {
        inputs: x,
        stored: { a: floats(0), n: floats(2.5), m: floats(LEARNED) },
        nodes: ["r = Range(a, n, m)", "y = Mul(x, r)"],
      },
    ],
  ])("is declared, and passes an audit: %s", async (_, spec, options) => {
    const verdict = await audited(spec, options);
    expect(verdict).toMatchObject({ ok: true, checked: { import: true } });
    expect(verdict.conditions).toContainEqual(expect.objectContaining({ kind: "frozen", at: "m" }));
  });

  it("is announced, and leaves a closing softmax to be dropped", async () => {
    const spec = compressed(bools(coins));
    expect([...load(spec).draft.notes]).toHaveLength(1);
    expect((await certified(model(spec))).certificate.statement.predicate.task.head).toBe("std:softmax");
  });

  it("is a literal if it is a band, and is refused if it is said to be trainable", async () => {
    expect((await verdictOf(compressed(prefix))).allow).toEqual([]);
    expect(await errorsOf(compressed(prefix), { trainable: ["m"] })).toEqual([
      problem("unsupported", /"m".*`trainable`/),
    ]);
  });
});

describe("a file without its weights", () => {
  const spec = {
    inputs: { x: ["batch", 4], "a.weight": [3, 4], "a.bias": [3], "b.weight": [2, 3], "b.bias": [2] },
    nodes: [
      ["h = Gemm(x, a.weight, a.bias)", { transB: 1 }],
      "t = Transpose(b.weight)",
      "p = MatMul(h, t)",
      "y = Add(p, b.bias)",
    ],
  };

  it("is refused until each input in a weight slot is named", async () => {
    expect((await errorsOf(spec)).map(({ at }) => at)).toEqual(["a.weight", "a.bias", "b.weight"]);
    expect(await errorsOf(spec, { trainable: ["a.*"] })).toEqual([
      problem("unsupported", /"b.weight".*`trainable` or `frozen`/),
    ]);
  });

  it.each([
    [{ trainable: ["*"] }, "23"],
    [{ frozen: ["a.*"], trainable: ["b.*"] }, "8"],
  ])("is certified and audited with %j", async (options, parameters) => {
    expect(await audited(spec, options)).toMatchObject({
      ok: true,
      parameters,
      inputs: { x: [1, 4] },
      import: { weights: false },
    });
  });

  it.each([
    ["the data", ["h = MatMul(left, x)"]],
    ["a hidden layer", ["r = Relu(x)", "h = MatMul(left, r)"]],
  ])("has a weight on the left of %s named too", async (_, nodes) => {
    const both = { inputs: { x: [4, 2], left: [1, 4], right: [2, 3] }, nodes: [...nodes, "y = MatMul(h, right)"] };
    expect((await errorsOf(both)).map(({ at }) => at)).toEqual(["left", "right"]);
    expect((await errorsOf(both, { trainable: ["right"] })).map(({ at }) => at)).toEqual(["left"]);
  });

  it("keeps as data a second input that a weight multiplies", async () => {
    const towers = {
      inputs: { x: [1, 4], z: [1, 3], a: [4, 2], b: [3, 2] },
      nodes: ["p = MatMul(x, a)", "q = MatMul(z, b)", "y = Add(p, q)"],
    };
    expect((await verdictOf(towers, { trainable: ["a", "b"] })).parameters).toBe(14);
  });

  it("is told from a model that stores weights and multiplies two inputs", async () => {
    const two = {
      inputs: { x: [1, 4], z: [4, 4] },
      stored: { w: weights(4, 2) },
      nodes: ["h = MatMul(x, z)", "y = MatMul(h, w)"],
    };
    expect((await verdictOf(two)).parameters).toBe(8);
  });
});

describe("a merged decoder", () => {
  const merged = (past) => ({
    inputs: { x: [1, 4], past, cached: { type: "bool", shape: [1] } },
    stored: { w: weights(4, 4) },
    outputs: ["y", "present"],
    nodes: [
      [
        "y, present = If(cached)",
        {
          then_branch: {
            nodes: [["c = Concat(past, x)", { axis: 0 }], "m = ReduceMean(c)", "h = Add(x, m)", "a = MatMul(h, w)"],
            outputs: ["a", "c"],
          },
          else_branch: { nodes: ["b = MatMul(x, w)", "d = Identity(x)"], outputs: ["b", "d"] },
        },
      ],
    ],
  });
  const outputsOf = (spec, options = {}) => load(spec, options).outputs.map(({ name }) => name);

  it("is certified for both branches, without the caches whose shapes differ", async () => {
    expect(await verdictOf(merged([3, 4]))).toMatchObject({ parameters: 16, allow: [] });
    expect(outputsOf(merged([3, 4]))).toEqual(["y"]);
  });

  it("is certified for one branch, under a condition, if only that fits or the user chooses it", async () => {
    expect(await verdictOf(merged([3, 5]))).toMatchObject({ parameters: 16, allow: ["range"] });
    const ranges = [{ name: "cached", low: "1", high: "1" }];
    expect(outputsOf(merged([3, 4]), { ranges })).toEqual(["y", "present"]);
  });

  it("runs the branch that its input chooses", () => {
    const presentAt = (cached) => run(merged([1, 4]), { x: [1, 2, 3, 4], past: [5, 6, 7, 8], cached }).present.data;
    expect([presentAt([0]), presentAt([1])]).toEqual([
      [1, 2, 3, 4],
      [5, 6, 7, 8, 1, 2, 3, 4],
    ]);
  });
});
