/** The loss that the checker builds, and the conditions that it lists. */
import { describe, expect, it } from "vitest";
import { assemble, step } from "../../support/assembler.js";
import { accepts, analysisOf, expectRejected, HERE, rejects, stagesOf, twins, unclaimed } from "./harness.js";

const multiclass = (axis, head) => ({ kind: "multiclass", axis, head });

describe("classification", () => {
  it.each([
    [[1, 1], {}, "vc"],
    [[3], {}, "pseudo"],
    [[1, 2], multiclass(-1), "graph"],
    [[4, 3], multiclass(0), "pseudo"],
  ])("of scores %j under %j bounds the %s dimension", (shape, task, dimensionKind) => {
    const write = (s) => ({ ...task, output: s.parameter(shape) });
    expect(analysisOf(write)).toMatchObject({ dimensionKind, loss: "zero-one", scale: undefined });
    expect(stagesOf(write)).toMatchObject([{ s: shape.reduce((a, b) => a * b) }]);
  });

  it.each([
    [0, "the multiclass task: there must be at least 2 classes"],
    [2, "has no axis 2"],
  ])("rejects the class axis %i of [1, 2]", (axis, message) =>
    rejects((s) => ({ ...multiclass(axis), output: s.parameter([1, 2]) }), "task", message),
  );

  const under = (gate, task) => (s) => ({ ...task, output: s.call(gate, [s.parameter([2, 3])]) });

  it.each([
    { head: "std:sigmoid" },
    multiclass(0, "std:sigmoid"),
    multiclass(1, "std:softmax"),
    multiclass(-1, "std:log-softmax"),
  ])("drops the head in %j, whose structure stays", async (task) => {
    expect(stagesOf(under(task.head, task))).toMatchObject([{ s: 6, a: 0 }]);
    expect(await accepts(under(task.head, task))).toMatchObject({ ok: true });
    expect(analysisOf(under(task.head, task)).structure).toBe("R_exp");
  });

  it.each([
    ["std:softmax", multiclass(0, "std:softmax"), `the head "std:softmax" can't be dropped`],
    ["std:relu", multiclass(1, "std:relu"), "can't be dropped"],
    ["std:tanh", { head: "std:sigmoid" }, 'the output is not a call of "std:sigmoid"'],
  ])("keeps %s in %j", (gate, task, message) => rejects(under(gate, task), "task", message));

  it("drops no head from a step that only holds one, or solves one", async () => {
    const head = { head: "std:sigmoid" };
    const wrapped = (s) => {
      s.include("std:sigmoid");
      s.define("two", ["u"], [step("out", "call", ["u"], { definition: "std:sigmoid" })], ["u", "out"]);
      return { ...head, output: `${s.call("two", [s.parameter()], { is: [{}, {}] })}:1` };
    };
    await rejects(wrapped, "task", "not a call");
    const solved = (s) => {
      s.include("std:sigmoid");
      return { ...head, output: s.add("fixed-point", [], { definition: "std:sigmoid", shape: [] }) };
    };
    await rejects(solved, "task", "not a call");
  });
});

describe("outputs", () => {
  const proof = assemble((s) => {
    s.add("exp", [s.input([1], { id: "x" })], { id: "e" });
    s.parameter([1], { id: "w" });
  });
  const having = (...pairs) => unclaimed({ ...proof, outputs: pairs.map(([name, step]) => ({ name, step })) });

  it("are named once", () => expectRejected(having(["y", "w"], ["y", "x"]), "outputs", "the outputs: their names"));
  it("are steps", () => expectRejected(having(["y", "v"]), "outputs", "no earlier result"));
  it("hold the task's", () => expectRejected(having(["z", "w"]), "task", 'no output is "y"'));
  it("are at least one", () => expectRejected(having(), "task", 'no output is "y"'));

  it("all count in the structure", () => {
    const predicate = having(["z", "e"], ["y", "w"]);
    predicate.claims.structure = "R_alg";
    return expectRejected(predicate, "claims.structure", "R_alg doesn't contain R_exp");
  });
});

describe("regression", () => {
  function regression(s, { gate = "std:squared-loss", scale = () => s.constant("2"), shape = [3] } = {}) {
    const output = s.add("multiply", [s.input([3], { name: "x" }), s.parameter([3])]);
    const label = s.input(shape, { name: "label" });
    const loss = s.call(gate, [output, label, scale(s)], { id: "loss", is: { shape: [1] } });
    return { kind: "regression", output, label, loss };
  }

  it("names a standard loss, and leaves the label out of the inputs", async () => {
    expect(analysisOf(regression)).toMatchObject({
      loss: "squared",
      scale: "2",
      dimensionKind: "pseudo",
      structure: "R_alg",
      conditions: [{ kind: "literal" }],
    });
    expect(analysisOf(regression).inputs).toEqual([{ name: "x", shape: [3] }]);
    await accepts(regression);
  });

  it("adds one last test to the loss's own", () => {
    const write = (s) => {
      const loss = s.add("abs", [s.parameter([4], { range: "[-1, 1]" })]);
      return { kind: "regression", output: loss, label: s.input(), loss };
    };
    expect(stagesOf(write).map(({ s }) => s)).toEqual([4, 1]);
  });

  it("takes the loss's structure in", () => {
    const analysis = analysisOf((s) => regression(s, { gate: "std:cross-entropy-loss" }));
    expect(analysis).toMatchObject({ loss: "cross-entropy", structure: "R_exp" });
  });

  const custom = { loss: "custom", scale: undefined };
  const lossCondition = (at) => expect.arrayContaining([{ kind: "loss", at, detail: expect.stringContaining("own") }]);

  it.each([
    ["a label of another shape", { shape: [1] }],
    ["a computed scale", { scale: (s) => s.add("abs", [s.constant("2")]) }],
    ["several scales", { scale: (s) => s.add("constant", [], { shape: [3], values: ["1", "2", "3"] }) }],
    [
      "a scale from a definition",
      { scale: (s) => `${s.call(s.define("two", ["u"], [], ["u", "u"]), [s.constant("2")], { is: [{}, {}] })}:1` },
    ],
  ])("takes a loss with %s for the signer's own", (_name, variant) => {
    expect(analysisOf((s) => regression(s, variant))).toMatchObject({ ...custom, conditions: lossCondition("loss") });
  });

  it.each([
    ["a leaf", (s) => s.constant("0", HERE)],
    ["a gate that is no loss", (s, y, label) => s.call("std:clip", [y, label, s.constant("1")], HERE)],
    [
      "a definition of the signer's",
      (s, y, label) =>
        s.call(s.define("squared-loss", ["u", "l", "s"], [], ["s"]), [y, label, s.constant("1")], {
          ...HERE,
          is: { shape: [] },
        }),
    ],
    ["a later result", (s, y) => `${s.call(s.define("f", ["u"], [], ["u", "u"]), [y], { ...HERE, is: [{}, {}] })}:1`],
  ])("takes %s for the signer's own loss", (_name, lossOf) => {
    const analysis = analysisOf((s) => {
      const [output, label] = [s.parameter([1], { range: "[0, 1]" }), s.input()];
      return { kind: "regression", output, label, loss: lossOf(s, output, label) };
    });
    expect(analysis).toMatchObject({ ...custom, conditions: lossCondition(expect.stringMatching(/^it/)) });
  });

  it("takes no fixed point of a loss gate for that loss", () => {
    const analysis = analysisOf((s) => {
      const [output, label] = [s.parameter(), s.input([1], { range: "[1, 2]" })];
      s.include("std:squared-loss");
      const loss = s.add("fixed-point", [output, label], { definition: "std:squared-loss", shape: [1] });
      return { kind: "regression", output, label, loss };
    });
    expect(analysis).toMatchObject(custom);
  });

  it("needs a positive scale", () =>
    rejects((s) => regression(s, { scale: () => s.constant("0") }), "loss/inverse", "must be positive"));

  it.each(["[0, 1.0000000000000002]", "[-5e-324, 1]"])("rejects a loss within %s", (range) => {
    const write = (s) => ({ kind: "regression", label: s.input(), loss: s.parameter([1], { range }) });
    return rejects(write, "task", `the loss must lie in [0, 1], not ${range}`);
  });

  it("needs a label that is an input", () =>
    rejects((s) => ({ ...regression(s), label: s.constant("1") }), "task", "the label must be an input"));

  it.each([0, 1, 2])("needs a label upstream of no output, at a distance of %i", (distance) => {
    let leak = "";
    const proof = assemble((s) => {
      const task = regression(s);
      leak = task.label;
      for (let n = 0; n < distance; n++) leak = s.add("add", [task.output, leak]);
      return task;
    });
    proof.outputs.push({ name: "leak", step: leak });
    return expectRejected(unclaimed(proof), "task", "the label must be upstream of no output");
  });
});

describe("conditions", () => {
  const conditionsOf = (write) => analysisOf(write).conditions;

  it("are none for a plain linear map", () => {
    expect(conditionsOf((s) => s.linear(s.input([1, 2]), 1))).toEqual([]);
  });

  it("count equal constants once, and frozen leaves in full", () => {
    const analysis = analysisOf((s) => {
      for (const shape of [[2], [2], [1, 2]]) s.add("constant", [], { shape, values: ["1", "2"] });
      s.add("constant", [], { shape: [2], values: ["1", "3"] });
      for (const name of ["f", "g"]) s.add("frozen", [], { name, shape: [5, 2], range: "[0, 1]" });
    });
    expect(analysis.fixedScalars).toBe(26n);
    expect(analysis.conditions).toEqual([
      { kind: "literal", at: "derivation", detail: expect.stringMatching(/: 6$/) },
      { kind: "frozen", at: "f", detail: "values of shape [5, 2] are held fixed, within [0, 1]" },
      { kind: "frozen", at: "g", detail: expect.any(String) },
    ]);
  });

  it("allow 1,024 literal scalars", () => {
    const write = (s, count) => {
      s.constant("2");
      s.add("constant", [], { ...HERE, shape: [count], values: Array(count).fill("1") });
    };
    return twins(write, 1023, 1024, "more than 1024 scalars");
  });

  it("hold each range that is not its type's", () => {
    const write = (s) => {
      s.input([1], { name: "x", range: "[0, inf)" });
      s.parameter([1], { name: "w", type: "bool", range: "[0, 1)" });
      s.parameter([1], { type: "bool", range: "[0, 1]" });
      s.input([1], { range: "(-inf, inf)" });
    };
    expect(conditionsOf(write)).toEqual([
      { kind: "range", at: "x", detail: "the input stays within [0, inf)" },
      { kind: "range", at: "w", detail: "the parameter stays within [0, 1)" },
    ]);
  });

  const partial = (s, u) => s.add("positive", [u], HERE);
  const own = (s, u) => s.call(s.define("sqrt", ["u"], [step("safe", "positive", ["u"])]), [u], HERE);
  const gate = (name) => (s, u) => s.call(name, [u], HERE);

  it.each([
    ["a bare step", partial, "(0, 1]", []],
    ["a bare step", partial, "[0, 1]", ["it"]],
    ["the signer's definition", own, "[0, 1]", ["it/safe"]],
    ["an exact gate", gate("std:sqrt"), "[0, 1]", []],
    ["an exact gate", gate("std:sqrt"), "[-1, 1]", ["it/safe"]],
    ["another gate", gate("std:reciprocal"), "[0, 1]", ["it/safe"]],
  ])("hold a positive in %s (%#) unless it changes nothing", (_name, apply, range, places) => {
    const found = conditionsOf((s) => apply(s, s.input([1], { range }))).filter(({ kind }) => kind === "partial");
    expect(found).toEqual(places.map((at) => ({ kind: "partial", at, detail: expect.stringContaining(range) })));
  });

  it("hold each fixed point", () => {
    const write = (s) => s.add("fixed-point", [], { ...HERE, definition: s.define("F", ["z"], [], ["z"]), shape: [] });
    expect(conditionsOf(write)).toEqual([{ kind: "fixed-point", at: "it", detail: expect.stringContaining("unique") }]);
  });
});
