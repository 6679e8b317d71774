/** A signer with a valid key tries for a smaller bound. Each certificate here is correctly signed. */
import { describe, expect, it } from "vitest";
import { verify } from "../../../checker/index.js";
import { publicKey, signed, step } from "../../support/assembler.js";
import { accepts, claiming, doubling, expectRejected, expectValid, HERE, network, rejects, twins } from "./harness.js";

describe("a reparameterised step that stays finite", () => {
  const fresh = (s, fields) => s.add("reparameterise", [s.parameter([1], { type: "int8" })], fields);

  it("can't say so", () => twins((s, finite) => fresh(s, { ...HERE, is: { finite } }), false, true, "to be finite"));

  it("can't be an index", () =>
    rejects((s) => s.add("gather", [s.parameter([4]), fresh(s)], { ...HERE, axis: 0 }), "it", "finitely many values"));

  it("can't take a sine for free", () => rejects((s) => s.add("sin", [fresh(s)], HERE), "it", "must name a k"));
});

it("a three-class softmax dropped for a binary task", async () => {
  const write = (task) => (s) => ({ ...task, head: "std:softmax", output: s.call("std:softmax", [s.parameter([3])]) });
  await accepts(write({ kind: "multiclass", axis: 0 }));
  await rejects(write({ kind: "binary" }), "task", "can't be dropped for this task");
});

describe("a definition that owns parameters", () => {
  const leaf = { name: "w", type: "float32", shape: [1] };
  const routing = { name: "t", numeric: 1, categories: [], comparison: "<", threshold: "float32", trees: 1, depth: 1 };

  it.each([step("w", "parameter", [], leaf), step("w", "input", [], leaf), step("w", "route", ["u"], routing)])(
    "as $op",
    (owned) =>
      rejects((s) => s.call(s.define("layer", ["u"], [owned]), [s.input()]), "layer/w", "only at the top level"),
  );
});

describe("a std: name on another body", () => {
  it.each([
    ["a changed step", (definition) => Object.assign(definition.steps[0], { values: ["2"] })],
    ["a changed result", (definition) => Object.assign(definition, { results: ["u"] })],
    ["a further step", (definition) => definition.steps.push(step("more", "negate", ["u"]))],
  ])("with %s", (_name, change) => {
    const write = (s) => {
      s.call("std:tanh", [s.parameter()]);
      change(s.definitions[0]);
    };
    return rejects(write, "std:sigmoid", "not the standard gate of that name");
  });
});

describe("a forward or out-of-scope premise", () => {
  it.each(["later", "it", "out"])("at the top level: %s", (bad) => {
    const write = (s, premise) => {
      s.call("std:relu", [s.input([], { id: "earlier" })]);
      s.add("negate", [premise], HERE);
      s.input([], { id: "later" });
    };
    return twins(write, "earlier", bad, `"${bad}" is no earlier result in this scope`);
  });

  it("in a definition", () => {
    const write = (s) =>
      s.call(s.define("f", ["u"], [step("out", "add", ["u", "w"])]), [s.parameter([1], { id: "w" })]);
    return rejects(write, "f/out", '"w" is no earlier result in this scope');
  });
});

describe("a recursive or exponentially expanding definition", () => {
  const calling = (definition) => [step("out", "call", ["u"], { definition })];

  it("that calls itself", () =>
    rejects((s) => s.call(s.define("f", ["u"], calling("f")), [s.input()]), "f/out", "no earlier definition"));

  it("that is called back", () => {
    const write = (s) => {
      s.define("f", ["u"], calling("g"));
      s.call(s.define("g", ["u"], calling("f")), [s.input()]);
    };
    return rejects(write, "f/out", "no earlier definition");
  });

  it("that doubles sixty times", () =>
    rejects((s) => doubling(s, 60, [step("out", "negate", ["u"])]), "d18/second", "the limit expandedSteps", "limit"));
});

describe("an unlisted condition", () => {
  const kinds = ["literal", "frozen", "range", "partial", "fixed-point", "loss"];

  // None but the loss is upstream of the loss, and the checker finds them all the same.
  function everything(s) {
    s.add("frozen", [], { name: "f", shape: [], range: "[0, 1]" });
    s.call("std:reciprocal", [s.input([1], { range: "[0, 1]" })]);
    s.add("fixed-point", [], { definition: s.define("F", ["z"], [], ["z"]), shape: [] });
    return { kind: "regression", label: s.input(), loss: s.constant("0"), output: s.parameter() };
  }

  it.each(kinds)("of the kind %s", async (hidden) => {
    await expectValid(claiming(everything, { conditions: kinds }));
    const conditions = kinds.filter((kind) => kind !== hidden);
    await expectRejected(claiming(everything, { conditions }), "claims.conditions", `the condition "${hidden}"`);
  });
});

it("one routing applied to many rows", () =>
  twins((s, shape) => s.route([s.input(shape)], { ...HERE, numeric: 4 }), [4], [100, 4], "it reads one vector [4]"));

describe("a stage of degree 0", () => {
  const relu = network("relu", [4, 3, 1]);
  const stating = (stages) => ({ dimension: { kind: "vc", bound: "1", stages } });

  it("by stating that the scores have degree 0", () => {
    const write = (s, degree) => s.add("multiply", [s.input(), s.parameter()], { ...HERE, is: { degree } });
    return twins(write, "1", "0", "the stated degree is 0");
  });

  it("by ending on free tests, so as to hide the ones before", () => {
    const write = (s) => s.add("step", [s.linear(s.input([1, 4]), 1)]);
    return Promise.all([
      expectRejected(claiming(write, stating([])), "claims.dimension.bound", "must end at the highest level, 1"),
      expectRejected(claiming(write, stating([1])), "claims.dimension.bound", "doesn't hold for K = 1"),
    ]);
  });

  it("by a stage with no levels", () =>
    expectRejected(claiming(relu, stating([0, 2])), "claims.dimension.bound", "must rise from level 1"));
});

describe("a masked softmax dropped as a head", () => {
  it.each([
    ["std:masked-softmax", "can't be dropped"],
    ["std:softmax", "not a call"],
  ])("under the name %s", (head, message) => {
    const output = (s) => s.call("std:masked-softmax", [s.input([3]), s.parameter([3])]);
    return rejects((s) => ({ kind: "multiclass", axis: 0, head, output: output(s) }), "task", message);
  });
});

describe("a standard loss on the wrong premises", () => {
  const judging = (premisesOf) => (s) => {
    const [output, label, other] = [s.parameter(), s.input(), s.input()];
    const loss = s.call("std:squared-loss", [...premisesOf({ output, label, other }), s.constant("1")]);
    return { kind: "regression", output, label, loss };
  };

  it("is standard on the right ones", () =>
    expectValid(
      claiming(
        judging(({ output, label }) => [output, label]),
        { conditions: ["literal"] },
      ),
    ));

  it.each([
    ["label", "label"],
    ["output", "output"],
    ["output", "other"],
    ["label", "output"],
  ])("on %s and %s is a condition, which the auditor must allow", async (...names) => {
    const write = judging((steps) => names.map((name) => steps[name]));
    await expectRejected(claiming(write, { conditions: ["literal"] }), "claims.conditions", 'the condition "loss"');
    expect(await verify(signed(claiming(write)), { keys: [publicKey] })).toMatchObject({
      errors: [{ code: "condition" }],
    });
  });
});

it("a discrete parameter with more values than its type", () =>
  twins((s, range) => s.parameter([4], { ...HERE, type: "bool", range }), "[0, 1]", "[0, 1000]", "the range of bool"));
