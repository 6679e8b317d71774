/** The guarantees for the parts of a test set, which hold together. */
import type { Part, Score, TestSet } from "../../format/types.js";
import { parseInteger } from "../exact.js";
import { checkNameable } from "../results/groups.js";
import { sameColumn } from "../results/metrics.js";
import { meanLoss } from "./guarantees.js";
import { checkScore, demand, demandProved, inEvidence, type LossField, type Setting, sumOf } from "./sample.js";

/** In millionths. A ceiling has a margin of 10⁻⁴, and is rounded up and capped at 1. */
const MEANS_AGREE_TO = { plain: 2n, ceilings: 200n };

/** The summed loss, in millionths. */
function summedLoss(score: Score): bigint {
  const { numerator, denominator } = meanLoss(score);
  return (1_000_000n * parseInteger(score.examples) * numerator) / denominator;
}

/** Otherwise a bad part could be left out. A unit may have rows in several parts, so means over units don't add up. */
function checkColumn(by: string, parts: readonly Part[], whole: TestSet, { evidence }: Setting): void {
  demand(new Set(parts.map(({ value }) => value)).size === parts.length, `two parts by "${by}" have one value`);
  const excessOf = (field: "examples" | "copies" | "errors" | "units"): bigint =>
    sumOf(parts.map((part) => part[field] ?? "0")) - parseInteger(whole[field] ?? "0");
  const lossExcess = parts.reduce((sum, part) => sum + summedLoss(part), -summedLoss(whole));
  const allowed = MEANS_AGREE_TO[evidence.countsAreCeilings ? "ceilings" : "plain"] * parseInteger(whole.examples);
  const countsAddUp = excessOf("examples") === 0n && excessOf("copies") === 0n && excessOf("errors") === 0n;
  const lossesAddUp = whole.units ? excessOf("units") >= 0n : -allowed <= lossExcess && lossExcess <= allowed;
  demand(countsAddUp && lossesAddUp, `the parts by "${by}" don't add up to the whole`);
}

export function checkParts(test: TestSet, fields: readonly LossField[], setting: Setting): void {
  const { guarantees, evidence } = setting;
  const shares = [parseInteger(test.tries), BigInt(test.parts.length)];
  const columns = new Map<string, Part[]>();
  test.parts.forEach((part, index) => {
    inEvidence(`test.parts[${index}]`, () => {
      checkScore(part, fields, test);
      if (part.value !== null && !evidence.countsAreCeilings)
        checkNameable([part.by], part.units ?? part.examples, test, setting);
      demandProved(guarantees.tested(part, part.bound, shares), part, part.bound);
    });
    if (!columns.has(part.by)) columns.set(part.by, []);
    columns.get(part.by)!.push(part);
  });
  inEvidence("test.parts", () => {
    for (const [by, parts] of columns) checkColumn(by, parts, test, setting);
    for (const by of evidence.plan.by ?? [])
      demand(
        [...columns.keys()].some((column) => sameColumn(column, by)),
        `the plan asks for parts by "${by}"`,
      );
  });
}
