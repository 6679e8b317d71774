import { describe, expect, it } from "vitest";
import { runModel } from "../../../../src/pipeline/run.js";
import { cases, modelOf } from "./fixtures.js";

const having = (field) => cases.filter((one) => one[field]).map((one) => [one.name, one]);
const near = ({ shape, data }) => ({ shape, data: data.map((value) => expect.closeTo(value, 4)) });

describe("run gives what onnxruntime does", () => {
  it.each(having("outputs"))("%s", (_, one) => {
    const wanted = Object.entries(one.outputs).map(([name, tensor]) => [name, near(tensor)]);
    expect(runModel(modelOf(one), one.inputs)).toEqual(Object.fromEntries(wanted));
  });
});

describe("a form with no faithful lowering is unsupported", () => {
  it.each(having("refused"))("%s", (_, one) => {
    const problem = { code: "unsupported", message: expect.stringContaining(one.refused), at: "y0" };
    expect(() => runModel(modelOf(one), one.inputs)).toThrow(expect.objectContaining({ problems: [problem] }));
  });
});
