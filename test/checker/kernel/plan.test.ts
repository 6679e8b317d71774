import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { describe, expect, it } from "vitest";
import schema from "../../../certificates/plan-1.schema.json";
import { parsePlan, planDifference, planFileOf, readPlan } from "../../../checker/plan/index.js";
import { root } from "../../support/shared.js";

const validate = new Ajv().compile(schema);
const file = (fields) => ({ tamecert: "plan/1", ...fields });
const asking = (metric) => file({ metrics: [metric] });
const read = (fields) => readPlan(file(fields), "plan.json");
const refusal = (words) => expect.objectContaining({ code: "usage", message: expect.stringContaining(words) });
const by = ["sex"];

describe("a plan", () => {
  const folder = join(root, "certificates/plans");

  it.each(readdirSync(folder))(
    "such as the sample %s fits the schema, and comes back without its descriptions",
    (name) => {
      const bytes = readFileSync(join(folder, name));
      const { $schema, description, ...written } = JSON.parse(bytes);
      expect(validate(JSON.parse(bytes))).toBe(true);
      expect(planFileOf(parsePlan(bytes, name))).toEqual(written);
    },
  );

  it("holds numbers and labels as a certificate spells them", () => {
    const metrics = [
      { metric: "mae", by, groups: [[1], [false]], versus: "champion", atMost: -1e-7, description: "x" },
    ];
    expect(read({ classes: [false, 2], dims: { n: 3 }, threshold: 0.5, label: undefined, metrics })).toStrictEqual({
      classes: ["false", "2"],
      dims: { n: 3 },
      threshold: "0.5",
      metrics: [{ metric: "mae", by, groups: [["1"], ["false"]], versus: "champion", atMost: "-1e-7" }],
    });
    expect(read({ metrics: [] })).toStrictEqual({});
  });

  it.each([
    [asking({ metric: "recal" }), 'In plan.json, metrics[0].metric can\'t be "recal". Did you mean "recall"?'],
    [asking({ metric: "False_Positive_Rate" }), '"false-positive-rate"?'],
    [asking({ metric: "zzzzzz" }), 'The choices are "accuracy"'],
    [asking({ metric: "recall", atleast: 0.5 }), 'metrics[0].atleast is no field of a plan. Did you mean "atLeast"?'],
    [asking({ metric: "recall", atLeast: 70 }), "metrics[0].atLeast is 70, which is outside the metric's range"],
    [asking({ metric: "recall", atLeast: "0.7" }), 'must be a number, and is "0.7"'],
    [asking({ metric: "recall", by: "sex" }), "metrics[0].by must be a list"],
    [asking({ atLeast: 0.5 }), "metrics[0].metric must be a string, and is missing"],
    [asking({ metric: "accuracy", class: 1 }), "class is no option of accuracy"],
    [asking({ metric: "top-k" }), 'needs "k"'],
    [asking({ metric: "top-k", k: 0 }), "at least 1"],
    [asking({ metric: "pass-rate" }), 'needs "grade"'],
    [asking({ metric: "within", absolute: 1, relative: 1 }), "not both"],
    [asking({ metric: "within", relative: -1 }), "at least 0"],
    [asking({ metric: "npv", prevalence: 1 }), "strictly between 0 and 1"],
    [asking({ metric: "agreement", versus: "champion" }), "versus is no option"],
    [asking({ metric: "recall", across: "gap" }), 'needs "by"'],
    [asking({ metric: "recall", by: [] }), "must name a column"],
    [asking({ metric: "recall", by: ["a", "a"] }), "twice"],
    [asking({ metric: "recall", by, groups: [] }), "from 1 to 4096"],
    [asking({ metric: "recall", by, across: "ratio", versus: "champion" }), 'can\'t be "ratio"'],
    [asking({ metric: "recall", by, atLeast: 0.1, atMost: 0.9 }), "has two goals"],
    [file({ metrics: Array(1025).fill({ metric: "auc" }) }), "limit of 1024"],
    [file({ treshold: 1 }), 'Did you mean "threshold"?'],
    [file({ delta: 5 }), "delta must be strictly"],
    [file({ tries: 1.5 }), "whole number"],
    [file({ scale: 0 }), "scale must be"],
    [file({ weight: { column: "w" } }), "weight.max must be a number, and is missing"],
    [file({ label: null }), "is null"],
    [{ label: "y" }, 'tamecert must be "plan/1", and is missing'],
    [[], "must be an object, and is a list"],
  ])("with mistake %# is refused, by the schema too", (given, words) => {
    expect(() => readPlan(given, "plan.json")).toThrow(refusal(words));
    expect(validate(given)).toBe(false);
  });

  it.each([
    [file({ bands: { age: [40, 25] } }), "bands.age must list"],
    [file({ weight: { column: "w", max: 1 }, metrics: [{ metric: "auc" }] }), 'takes no "weight"'],
    [asking({ metric: "mae", atMost: -1 }), "0 and above"],
    [asking({ metric: "recall", versus: "champion", atLeast: -2 }), "-1 to 1"],
    [asking({ metric: "recall", atLeast: 0.9, atMost: 0.1 }), 'above "atMost"'],
    [asking({ metric: "recall", by, groups: [["a", "b"]] }), "groups[0] must have one value"],
    [asking({ metric: "recall", by, groups: [[1], ["1.0"]] }), "twice"],
  ])("with mistake %#, which the schema passes over, is refused", (given, words) => {
    expect(() => readPlan(given, "plan.json")).toThrow(refusal(words));
  });
});

describe("a plan's file", () => {
  const text = '{\r\n "tamecert": "plan/1",\r\n "label": "é", "delta": 0.10\r\n}\r\n';

  it.each([
    ["a byte-order mark", Buffer.from(`\ufeff${text}`)],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
  ])("may have %s", (_, bytes) => expect(parsePlan(bytes, "p")).toEqual({ label: "é", delta: "0.1" }));

  it.each([
    ['{"tamecert": "plan/1", "delta": 0.5, "delta": 0.1}', 'the key "delta" twice'],
    ['{"tamecert": "plan/1",}', "not valid JSON"],
    ["", "not valid JSON"],
    [Buffer.from(text, "latin1"), "not UTF-8"],
    [`${"[".repeat(99)}${"]".repeat(99)}`, "too deeply nested"],
    [Buffer.alloc(2 ** 22 + 1), "limit"],
  ])("with fault %# is refused", (content, words) =>
    expect(() => parsePlan(Buffer.from(content), "p")).toThrow(refusal(words)),
  );
});

describe("two plans", () => {
  const metrics = [{ metric: "recall", by, class: 1, atLeast: 0.5 }];
  const ours = read({ threshold: 0.3, metrics });

  it("are equal but for descriptions, other names and fixed defaults", () => {
    const spelled = [{ ...metrics[0], metric: "sensitivity", class: true, across: "least", description: "x" }];
    const defaults = { delta: 0.05, tries: 1, encoding: "UTF-8", championThreshold: 0.3, drop: [] };
    expect(planDifference(ours, read({ threshold: 0.3, metrics: spelled, ...defaults }))).toBeUndefined();
  });

  it.each([
    [{ threshold: 0.301 }, "threshold"],
    [{ threshold: undefined }, "threshold"],
    [{ delta: 0.2 }, "delta"],
    [{ scale: 1 }, "scale"],
    [{ metrics: undefined }, "metrics"],
    [{ metrics: [{ ...metrics[0], atLeast: 0.4 }] }, "metrics[0].atLeast"],
    [{ metrics: [{ ...metrics[0], across: "greatest" }] }, "metrics[0].across"],
  ])("with %j differ in %s", (fields, path) => {
    const theirs = read({ threshold: 0.3, metrics, ...fields });
    expect([planDifference(ours, theirs), planDifference(theirs, ours)]).toEqual([path, path]);
  });
});
