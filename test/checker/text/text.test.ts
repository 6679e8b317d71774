import { describe, expect, it } from "vitest";
import { printable, printableJson, showBytes, showCount } from "../../../checker/base/index.js";
import { describeFailure, describeSummary } from "../../../checker/text/index.js";
import { claims, edited, narrowedInput, step, subjects } from "../../../scripts/vectors/sample.js";
import { checked } from "../support.js";

const flowing = (summary) => describeSummary(summary).replace(/\s+/g, " ");
const described = async (...edits) => flowing(await checked(edited(...edits), { allow: ["all"] }));

describe("the summary", () => {
  it("keeps the two bounds apart, sets the bits beside the files, and says what it doesn't show", async () => {
    const text = await described(subjects({ "m.onnx": "x".repeat(2500) }));
    expect(text).toContain("As stored N = 14,047");
    expect(text).toContain("the bound over all real weights, which is 14,737");
    expect(text).toContain("the parameters take 12 bytes, and the files 2.5 kB");
    expect(text).toContain("There are no other conditions");
    expect(text).toContain("nothing of safety, fairness");
  });

  it("calls a gap of 1 or more vacuous, and no other", async () => {
    const gap = (real) => claims({ gap: { samples: "1000", real, stages: [1], stored: "0.188" } });
    expect(await described(gap("1"))).toContain("As stored at most 0.188 Any precision vacuous");
    expect(await described(gap("1e400"))).toContain("Any precision vacuous");
    expect(await described(gap("0.999"))).not.toContain("vacuous");
  });

  it("marks a held-out loss as the signer's word", async () => {
    const text = await described(claims({ holdout: { samples: "872", loss: "0.09", bound: "0.117" } }));
    expect(text).toContain("0.09 on 872 held-out examples: attested by the signer");
  });

  it("says when no weights are bound", async () => {
    expect(await described(subjects({ "config.json": "{}" }, "huggingface", false))).toContain(
      "the files 2 bytes. No weights are bound",
    );
  });

  it("groups many conditions, and leaves out no kind", async () => {
    const summary = await checked(edited(narrowedInput), { allow: ["all"] });
    const frozen = Array.from({ length: 500 }, (_, index) => ({ kind: "frozen", at: `t${index}`, detail: "held" }));
    const text = flowing({ ...summary, conditions: [...frozen, ...summary.conditions] });
    expect(text).toMatch(/frozen .* \(500 places\) - t0: held - t1: held - t2: held and 497 more range .* \(1 place\)/);
  });
});

describe("names from a certificate", () => {
  const hostile = "\u001b[2J\r\nVALID\u009b\u202e\u2066\u2028\u{e0041}é";
  const escaped = "\\u001b[2J\\u000d\\u000aVALID\\u009b\\u202e\\u2066\\u2028\\udb40\\udc41é";

  it("are escaped in a summary, a failure and JSON", async () => {
    expect(printable(hostile)).toBe(escaped);
    const certificate = edited(narrowedInput, step("x", { name: hostile }), subjects({ [hostile]: "" }));
    const summary = await checked(certificate, { allow: ["all"] });
    const failure = await checked(certificate, { allow: ["all"], model: Buffer.from("x") });
    for (const text of [describeSummary(summary), describeFailure(failure), printableJson(summary)]) {
      expect(text).toContain("VALID\\u009b\\u202e");
      expect(text).not.toMatch(/[^\n -~é]|\nVALID/);
    }
    expect(JSON.parse(printableJson(summary))).toEqual(summary);
  });
});

it("keeps the lines of the engine's refusals, and of nothing that a signer wrote", () => {
  const errors = ["unprovable", "proof"].map((code) => ({ code, message: "one\ntwo", at: "s1" }));
  expect(describeFailure({ ok: false, errors })).toBe("one\n  two (at s1) [unprovable]\none\\u000atwo (at s1) [proof]");
});

it.each([
  ["999", "999"],
  ["25888910", "25,888,910"],
  ["1230000000000000", "1.23e15"],
  ["1230000000000001", "1.24e15"],
  ["9991000000000000", "1.00e16"],
])("the count %s is shown as %s, never smaller", (count, shown) => expect(showCount(count)).toBe(shown));

it.each([
  [1n, "1 byte"],
  [999n, "999 bytes"],
  [11_864n, "11.9 kB"],
  [811_706_777_600n, "811.7 GB"],
])("%i bytes are shown as %s", (bytes, shown) => expect(showBytes(bytes)).toBe(shown));
