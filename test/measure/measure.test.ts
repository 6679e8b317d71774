import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { evaluate } from "../../src/index.js";
import { absoluteBaseline, squaredBaseline } from "../../src/measure/baseline.js";
import { csv, echo, saved, succeeding } from "../support/rows.js";

function evaluated(bytes, rows, options = {}, name = "d.csv") {
  const at = saved({ "m.onnx": bytes, [name]: csv(...rows), "p.csv": csv(...(options.predictions ?? [])) });
  return succeeding(
    evaluate(at("m.onnx"), { data: at(name), ...options, ...(options.predictions && { predictions: at("p.csv") }) }),
  );
}

const times = (count, row) => new Array(count).fill(row);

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
        { by: "group", value: "7", examples: "2", errors: "2", bound: 1 },
        { by: "group", value: "x", examples: "3", errors: "0" },
        { by: "Label", value: "0", examples: "3", errors: "1" },
        { by: "Label", value: "1", examples: "1", errors: "0" },
        { by: "Label", value: "2", examples: "1", errors: "1" },
      ],
    });
  });

  it("is wrong on a near tie, by a share of the score, and on NaN", async () => {
    const rows = ["a,b,y", "0.0001,0,0", "0.00006,0,0", "1000.2,1000,0", "1000.05,1000,0", ",0,1", "5,,0"];
    const { errors, notes } = await evaluated(echo(2), rows);
    expect([errors, notes.join()]).toEqual(["4", expect.stringContaining("NaN 2 times")]);
  });

  it("with no errors in m has the bound 1 − δ^(1/m)", async () => {
    const { bound } = await evaluated(echo(2), ["a,b,y", ...times(100, "1,0,0")], { delta: 0.02, tries: 2 });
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

  it("is warned of classes in another order", async () => {
    const { notes } = await evaluated(echo(2), ["a,b,y", ...times(9, "1,0,no"), ...times(9, "0,1,yes")], {
      classes: ["yes", "no"],
    });
    expect(notes.join()).toMatch(/another order.*"no,yes".*only 0 of these rows/);
  });

  it("is not shown a whole order of a hundred classes", async () => {
    const x = Array.from({ length: 100 }, (_, place) => Number(place === 0));
    const { notes } = await evaluated(echo(100), times(9, JSON.stringify({ x, y: 7 })), {}, "d.jsonl");
    expect(notes.join()).toMatch(/another order.*"7,0,1,[\d,]{1,150}…"/);
  });

  it("with several labels a row has their mean loss", async () => {
    const rows = ['{"x": [1, -1], "y": [1, 0]}', '{"x": [1, 1], "y": [1, 0]}'];
    expect(await evaluated(echo(2), rows, { task: "binary" }, "d.jsonl")).toMatchObject({
      errors: null,
      loss: 0.2501,
      baseline: 0,
    });
  });

  it.each([
    [/row 3, column "y": the label "-1" is not one of the classes/, ["a,b,y", "1,0,0", "1,0,-1"]],
    [/row 2, column "y": it has no label/, ["a,b,y", "1,0,"]],
    [/takes 2 values for a row.* has 3, in "id", "a" and "b"/, ["id,a,b,y", "1,1,0,0"]],
    [/no column named label/, ["a,b,c", "1,0,0"]],
    [/several columns that could be the label/, ["a,target,y", "1,0,0"]],
    [/has 2 classes, and `classes` lists 3/, ["a,b,y", "1,0,p"], { classes: ["p", "q", "r"] }],
    [/`drop` names "idd".*Did you mean "id"/, ["id,a,y", "1,1,0"], { drop: ["idd"] }],
    [/`features` names the label/, ["a,b,y", "1,0,0"], { features: ["a", "y"] }],
    [/over 4,096 parts/, ["a,b,id,y", ...times(4097, 0).map((_, id) => `1,0,${id},0`)], { by: ["id"] }],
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
  ])("has the clipped %s loss, with the margin", async (loss, mean, baseline) => {
    const found = await evaluated(echo(1), rows, { loss, scale: 2 });
    expect([found.errors, found.loss, found.baseline]).toEqual([
      null,
      expect.closeTo(mean + 1e-4, 5),
      expect.closeTo(baseline, 5),
    ]);
  });

  it("has the cross-entropy of a softmax", async () => {
    const { loss } = await evaluated(echo(2), ['{"x": [0, 0], "y": [1, 0]}'], { loss: "cross-entropy" }, "d.jsonl");
    expect(loss).toBeCloseTo(Math.LN2 + 1e-4, 5);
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
      runtime: { name: "predictions" },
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
