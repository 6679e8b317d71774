import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { certify, evaluate } from "../../src/index.js";
import { absoluteBaseline, squaredBaseline } from "../../src/measure/baseline.js";
import { csv, echo, saved, succeeding } from "../support/rows.js";

function evaluated(bytes, rows, options = {}, name = "d.csv") {
  const at = saved({ "m.onnx": bytes, [name]: csv(...rows), "p.csv": csv(...(options.predictions ?? [])) });
  return succeeding(
    evaluate(at("m.onnx"), { data: at(name), ...options, ...(options.predictions && { predictions: at("p.csv") }) }),
  );
}

const times = (count, row) => new Array(count).fill(row);
const distinct = (count, rowOf) => Array.from({ length: count }, (_, index) => rowOf(index + 1));

describe("a classifier", () => {
  it("has its errors, parts, baseline, repeats and confusion counted", async () => {
    const rows = ["a,b,c,group,Label", "3,1,1,x,0", "3,1,1,x,0", "1,3,1,x,1.0", "1,3,1,7.0,2", "1,1,3,7,0"];
    expect(await evaluated(echo(3), rows, { by: ["GROUP", "label"] })).toMatchObject({
      ...{
        examples: "5",
        errors: "2",
        loss: 0.4,
        baseline: 0.4,
        vacuous: true,
        duplicates: "1",
        reading: { drop: ["group"] },
      },
      confusion: {
        classes: ["0", "1", "2"],
        counts: [
          ["2", "0", "1"],
          ["0", "1", "0"],
          ["0", "1", "0"],
        ],
      },
      parts: [
        { by: "group", value: null, examples: "5", errors: "2" },
        { by: "Label", value: "0", examples: "3", errors: "1" },
        { by: "Label", value: "1", examples: "1", errors: "0" },
        { by: "Label", value: "2", examples: "1", errors: "1" },
      ],
    });
  });

  it("breaks ties as argmax does, and is wrong where a score is not finite", async () => {
    const rows = ["a,b,y", "0.00006,0,0", "1000.05,1000,0", "2,2,0", "3,3,1", ",0,1", "inf,0,0"];
    const { errors, notFinite, results } = await evaluated(echo(2), rows);
    expect([errors, notFinite]).toEqual(["3", { rows: "2", first: "5" }]);
    expect(results.map(({ estimate }) => estimate)).toEqual([0.5, null, null, null, null, null]);
  });

  it("counts a near tie as wrong on a training set", async () => {
    const at = saved({ "d.csv": csv("a,b,y", "0.0001,0,0", "0.00006,0,0", "1000.2,1000,0", "1000.05,1000,0") });
    const { summary } = await succeeding(certify(echo(2), { train: at("d.csv"), unsigned: true }));
    expect(summary.train.errors).toBe("2");
  });

  it("with no errors in m has the bound 1 − δ^(1/m)", async () => {
    const { bound } = await evaluated(echo(2), ["a,b,y", ...distinct(100, (a) => `${a},0,0`)], {
      delta: 0.02,
      tries: 2,
    });
    expect(bound - (1 - 0.01 ** (1 / 100))).toSatisfy((excess) => excess >= 0 && excess < 1e-5);
  });

  it.each([
    ["Identity", {}, "0"],
    ["Sigmoid", {}, "0"],
    ["Sigmoid", { threshold: 0.7 }, "1"],
    ["Identity", { threshold: -1 }, "1"],
  ])("with one score after %s and %j has %s errors", async (last, options, errors) => {
    expect((await evaluated(echo(1, last), ["a,y", "0.2,True", "-0.2,False", "2,1"], options)).errors).toBe(errors);
  });

  const crossed = (count) => ["a,b,y", ...distinct(count, (a) => `${a},0,no`), ...distinct(count, (b) => `0,${b},yes`)];

  it("is warned of classes in another order, unless luck could explain that", async () => {
    const notesOn = async (count) =>
      (await evaluated(echo(2), crossed(count), { classes: ["yes", "no"] })).notes.join();
    expect(await notesOn(9)).toMatch(/another order.*"no,yes".*only 0 of these rows/);
    expect(await notesOn(2)).not.toMatch(/another order/);
  });

  it.each([
    [/another order.*"1,2,3,[\d,]{1,150}…"/, 300, (best) => (best + 1) % 50],
    // With one row an answer, some order fits many of them whatever their labels are.
    [/^(?!.*another order)/, 50, (best) => (7 * best * best + 3 * best) % 50],
  ])("with fifty classes has notes like %s", async (expected, count, labelOf) => {
    const rowOf = (row) => JSON.stringify({ x: times(50, 0).with(row % 50, row), y: labelOf(row % 50) });
    expect((await evaluated(echo(50), distinct(count, rowOf), {}, "d.jsonl")).notes.join()).toMatch(expected);
  });

  it("with several labels a row has their mean loss", async () => {
    const rows = ['{"x": [1, -1], "y": [1, 0]}', '{"x": [1, 1], "y": [1, 0]}'];
    expect(await evaluated(echo(2), rows, { task: "binary" }, "d.jsonl")).toMatchObject({
      errors: null,
      loss: 0.25,
      baseline: 0,
    });
  });

  it.each([
    [/row 3, column "y": the label "-1" is not one of the classes/, ["a,b,y", "1,0,0", "1,0,-1"]],
    [/row 2, column "y": it has no label/, ["a,b,y", "1,0,"]],
    [/takes 2 values for a row.* has 3, in "c", "a" and "b"/, ["c,a,b,y", "1,1,0,0"]],
    [/no column named label/, ["a,b,c", "1,0,0"]],
    [/several columns that could be the label/, ["a,target,y", "1,0,0"]],
    [/has 2 classes, and `classes` lists 3/, ["a,b,y", "1,0,p"], { classes: ["p", "q", "r"] }],
    [/`drop` names "idd".*Did you mean "id"/, ["id,a,b,y", "1,1,0,0"], { drop: ["idd"] }],
    [/`features` names the label/, ["a,b,y", "1,0,0"], { features: ["a", "y"] }],
    [/over 4,096 groups/, ["a,b,g,y", ...distinct(40_970, (row) => `1,0,${row % 4097},0`)], { by: ["g"] }],
  ])("is refused with %s", (expected, rows, options) =>
    expect(evaluated(echo(2), rows, options)).rejects.toThrow(expected),
  );

  it("takes the features that are named, in their order", async () => {
    expect((await evaluated(echo(2), ["a,id,b,y", "1,7,0,1"], { features: ["b", "a"] })).errors).toBe("0");
  });
});

describe("a regression", () => {
  // The answers are 3, 6 and 0, so the errors are 1, 0 and 100.
  const rows = ["a,y", "2,4", "4,6", "0,100"];

  it.each([
    ["squared", (0.25 + 0 + 1) / 3, (0.25 + 0.25 + 1) / 3],
    ["absolute", (0.5 + 0 + 1) / 3, (0 + 1 + 1) / 3],
  ])("has the clipped %s loss", async (loss, mean, baseline) => {
    const found = await evaluated(echo(1), rows, { loss, scale: 2 });
    expect([found.errors, found.loss, found.baseline]).toEqual([
      null,
      expect.closeTo(mean, 9),
      expect.closeTo(baseline, 5),
    ]);
  });

  it("has the cross-entropy of a softmax", async () => {
    const { loss } = await evaluated(echo(2), ['{"x": [0, 0], "y": [1, 0]}'], { loss: "cross-entropy" }, "d.jsonl");
    expect(loss).toBeCloseTo(Math.LN2, 9);
  });

  it("has the baseline that a search over all constants finds", () => {
    const labels = fc.array(fc.integer({ min: -20, max: 20 }), { minLength: 1, maxLength: 6 });
    const agrees = (ys, scale) => {
      // Any mean of up to six integers is a multiple of 1/60.
      const constants = Array.from({ length: 2401 }, (_, step) => step / 60 - 20);
      const least = (loss) =>
        Math.min(
          ...constants.map((c) => ys.reduce((sum, y) => sum + Math.min(1, loss((y - c) / scale)), 0) / ys.length),
        );
      const sorted = Float64Array.from(ys).sort();
      expect(squaredBaseline(sorted, scale)).toBeCloseTo(
        least((error) => error ** 2),
        9,
      );
      expect(absoluteBaseline(sorted, scale)).toBeCloseTo(least(Math.abs), 9);
    };
    fc.assert(fc.property(labels, fc.constantFrom(0.5, 2, 7, 100), agrees), { seed: 1, numRuns: 150 });
  });
});

describe("predictions", () => {
  const rows = ["id,a,b,y", "p,2,0,0", "q,0,2,0", "r,0,4,1"];

  it("are matched by an id, which is then no feature", async () => {
    const found = await evaluated(echo(2), rows, {
      predictions: ["id,score_1,score_0", "r,6,0", "p,0,3", "q,3,0"],
      classes: [0, 1],
    });
    expect(found).toMatchObject({
      errors: "1",
      predictions: { rerun: "3" },
      runtime: undefined,
      reading: { drop: ["id"] },
    });
  });

  it("are matched by order, even to labels alone", async () => {
    expect(await evaluated(echo(2), ["y", "0", "0"], { predictions: ["s0,s1", "3,0", "0,3"] })).toMatchObject({
      errors: "1",
      predictions: { rerun: "0" },
    });
  });

  it.each([
    [/recount.*row 3: the model gives \[0, 3\].*has \[3, 0\]/, ["id,s0,s1", "p,3,0", "q,3,0", "r,0,6"]],
    [/row 4.*no scores for the id "r"/, ["id,s0,s1", "p,3,0", "q,0,3"]],
    [/scores for more than the 3 rows.*"s"/, ["id,s0,s1", "p,3,0", "q,0,3", "r,0,6", "s,0,0"]],
    [/the id "p" came before/, ["id,s0,s1", "p,3,0", "p,3,0"]],
    [/row 4.*ends before this row/, ["s0,s1", "3,0", "0,3"]],
  ])("are refused with %s", (expected, predictions) =>
    expect(evaluated(echo(2), rows, { predictions, drop: ["id"] })).rejects.toThrow(expected),
  );
});
