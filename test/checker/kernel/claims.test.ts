import { describe, expect, it } from "vitest";
import { locate, Rejection } from "../../../checker/base/rejection.js";
import { claiming, expectRejected, expectValid, network } from "./harness.js";

// 19 parameters on two levels. At a million examples the gaps are 0.01893… over the reals and 0.01457… as stored.
const relu = network("relu", [4, 3, 1]);
const stages = [1, 2];
const gap = { samples: "1000000", real: "0.019", stages, stored: "0.0146" };
const dimension = (fields) => ({ dimension: { kind: "vc", bound: "1000", stages, ...fields } });
const samples = (fields) => ({ samples: { real: "1000000", stages, stored: "1000000", ...fields } });

describe("claims", () => {
  it.each([
    { structure: "R_alg", conditions: ["literal"], parameters: "19", bits: "608" },
    { ...dimension(), ...samples(), gap },
    { gap: { ...gap, real: null, stages: [] } },
    { epsilon: "0.999", delta: "1e-300" },
  ])("accept %j", (claims) => expectValid(claiming(relu, claims)));

  it.each([
    [{ parameters: "18" }, "parameters", "the claim parameters: it is 18, and replay gives 19"],
    [{ parameters: "20" }, "parameters", "replay gives 19"],
    [{ bits: "607" }, "bits", "replay gives 608"],
    [{ conditions: ["frozen"] }, "conditions", 'the condition "literal", at derivation, is not listed'],
    [{ epsilon: "0" }, "epsilon", "0 is not strictly between 0 and 1"],
    [{ epsilon: "1" }, "epsilon", "strictly between"],
    [{ delta: "0.0" }, "delta", "strictly between"],
    [{ delta: "2" }, "delta", "strictly between"],
    [dimension({ kind: "graph" }), "dimension.kind", "replay gives vc"],
    [dimension({ bound: "0" }), "dimension.bound", "doesn't hold"],
    [dimension({ bound: null }), "dimension.bound", "a null claim must have no stages"],
    [dimension({ stages: [] }), "dimension.bound", "must end at the highest level, 2"],
    [dimension({ stages: [1] }), "dimension.bound", "must end at the highest level"],
    [dimension({ stages: [1, 2, 3] }), "dimension.bound", "must end at the highest level"],
    [dimension({ stages: [1, 1, 2] }), "dimension.bound", "must rise"],
    [dimension({ stages: [3, 2] }), "dimension.bound", "must rise"],
    [dimension({ stages: [-1, 2] }), "dimension.bound", "must rise"],
    [samples({ real: "0" }), "samples.real", "at least 1"],
    [samples({ real: null }), "samples.real", "a null claim"],
    [samples({ stages: [1] }), "samples.real", "must end"],
    [samples({ stored: "0" }), "samples.stored", "at least 1"],
    [{ gap: { ...gap, real: "0.0189" } }, "gap.real", "the gap at 1000000 examples is not shown to be at most 0.0189"],
    [{ gap: { ...gap, real: null } }, "gap.real", "a null claim"],
    [{ gap: { ...gap, stored: "0.0145" } }, "gap.stored", "at most 0.0145"],
    [{ gap: { ...gap, samples: "0" } }, "gap.real", "at least 1"],
    [{ holdout: { samples: "0", loss: "0", bound: "1" } }, "holdout", "at least 1"],
  ])("reject %j", (claims, at, message) => expectRejected(claiming(relu, claims), `claims.${at}`, message));
});

describe("a named axis", () => {
  const named = (name) => (s) => s.add("sum", [s.input([2, 8], { id: "x", axes: [null, name] })], fields);
  const fields = { axes: [1], is: { shape: [2, 1] } };

  it("has the recorded length", () => expectValid(claiming(named("sequence"), {}, { sequence: 8 })));

  it.each([
    ["sequence", { sequence: 2 }],
    ["sequence", {}],
    ["toString", {}],
  ])("%s is rejected under %j", (name, dims) =>
    expectRejected(claiming(named(name), {}, dims), "x", `the axis "${name}" has length 8`),
  );
});

it("a bug is never passed off as a rejection", () => {
  const bug = new TypeError("a bug");
  expect(locate(bug, "here", "doing")).toBe(bug);
  expect(locate(new Rejection("limit", "too much"), "here", "doing")).toMatchObject({ code: "limit", at: "here" });
});
