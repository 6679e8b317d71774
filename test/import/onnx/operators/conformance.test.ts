import { readFileSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { readCases } from "../../../../scripts/conformance/cases.js";
import { judge } from "../../../../scripts/conformance/judge.js";
import { describeShared, shared } from "../../../support/shared.js";

describeShared("ONNX's own test cases", () => {
  let judgements = [];
  const having = (verdict) => judgements.filter((one) => one.verdict === verdict);
  beforeAll(() => {
    judgements = readCases(shared("corpus", "onnx-conformance.tar.gz")).map(judge);
  });

  it("leaves out only those whose data hold NaN or infinity", () => {
    expect([judgements.length, having("skipped").length]).toEqual([1431, 98]);
  });

  it("gives no wrong value, and refuses only as unsupported", () => {
    expect(having("failed")).toEqual([]);
  });

  it("refuses just the cases that are listed, and matches all the rest", () => {
    const listed = readFileSync(new URL("refused-conformance.txt", import.meta.url), "utf8")
      .trim()
      .split("\n");
    expect(
      having("refused")
        .map(({ name }) => name)
        .sort(),
    ).toEqual(listed);
    expect([listed.length, having("matched").length]).toEqual([38, 1295]);
  });
});
