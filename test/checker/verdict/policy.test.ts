import { describe, expect, it } from "vitest";
import { edited, narrowedInput, step } from "../../../scripts/vectors/sample.js";
import { checked, outcome, refusal } from "../support.js";

describe("conditions", () => {
  const certificate = edited(narrowedInput);

  it.each([[[]], [["frozen", "literal"]]])(
    "are rejected under %j, with the option that accepts them",
    async (allow) => {
      expect(await checked(certificate, { allow })).toMatchObject(refusal("condition", '`allow: ["range"]`'));
      expect((await checked(certificate, { allow })).errors[0].wayOut).toEqual([{ option: "allow", value: ["range"] }]);
    },
  );

  it.each(["range", "all"])("are accepted under %s, and still listed", async (kind) => {
    expect(await checked(certificate, { allow: [kind] })).toMatchObject({ ok: true, conditions: [{ kind: "range" }] });
  });
});

it.each([
  [{ epsilon: "0.05", delta: 0.05 }, "valid"],
  [{ epsilon: ".1", delta: "5E-2" }, "valid"],
  [{ epsilon: "0.049999999999999999999999" }, "policy --epsilon"],
  [{ epsilon: 0.01, delta: 1e-9 }, "policy --epsilon; policy --delta"],
  [{ dims: { batch: 1 } }, "valid"],
  [{ dims: { batch: 2 } }, "policy --dim"],
  [{ dims: { constructor: 1 } }, "policy --dim"],
  [{ epsilon: "1" }, "usage --epsilon"],
  [{ epsilon: "5%" }, "usage --epsilon"],
  [{ epsilon: "" }, "usage --epsilon"],
  [{ delta: 0 }, "usage --delta"],
  [{ dims: { batch: 0 } }, "usage --dim"],
  [{ allow: ["everything"] }, "usage --allow"],
  [{ keys: [] }, "usage --key"],
  [{ noSignature: true }, "usage --key"],
  [{ ignore: ["*.py"] }, "usage --model"],
  [{ modle: "model.onnx" }, "usage modle"],
  [{ dims: new Map([["batch", 2]]) }, "usage dims"],
  [{ onProgress: 1 }, "usage onProgress"],
  [{ model: undefined }, "valid"],
  [{ signal: AbortSignal.abort() }, "aborted"],
])("%j gives %s", async (options, expected) => {
  expect(outcome(await checked(edited(), options))).toBe(expected);
});

it("takes a dimension from the inputs, not from the recorded options", async () => {
  const certificate = edited(step("x", { axes: [null, null] }));
  expect(await checked(certificate, { dims: { batch: 1 } })).toMatchObject(refusal("policy", "No input"));
});
