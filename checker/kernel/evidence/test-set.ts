/** The guarantee from a test set, for the whole and for each part. */
import { refuse } from "../../base/rejection.js";
import type { Part, TestSet } from "../../format/v2/types.js";
import { parseInteger } from "../exact.js";
import { meanLoss } from "./guarantees.js";
import { checkSample, checkScore, demandProved, inEvidence, type Setting } from "./sample.js";

/** A mean loss is stated with a margin of 10⁻⁴, rounded up and capped at 1, so means agree only to this many millionths. */
const MEANS_AGREE_TO = 200n;

const total = (parts: readonly Part[], of: (part: Part) => bigint): bigint =>
  parts.reduce((sum, part) => sum + of(part), 0n);

/** The summed loss, in millionths. */
function summedLoss(score: Part | TestSet): bigint {
  const { numerator, denominator } = meanLoss(score);
  return (1_000_000n * parseInteger(score.examples) * numerator) / denominator;
}

/** Otherwise a bad part could be left out. */
function checkColumn(by: string, parts: readonly Part[], whole: TestSet): void {
  if (new Set(parts.map(({ value }) => value)).size !== parts.length) refuse(`two parts by "${by}" have one value`);
  const examples = parseInteger(whole.examples);
  const excess = total(parts, summedLoss) - summedLoss(whole);
  const allowed = whole.errors === undefined ? MEANS_AGREE_TO * examples : 0n;
  const isWhole =
    total(parts, (part) => parseInteger(part.examples)) === examples && -allowed <= excess && excess <= allowed;
  if (!isWhole) refuse(`the parts by "${by}" don't add up to the whole`);
}

export function checkTestSet(test: TestSet, setting: Setting): void {
  const { guarantees } = setting;
  checkSample(test, setting);
  const tries = parseInteger(test.tries);
  if (tries < 1n) refuse("tries must be at least 1");
  inEvidence("test.bound", () => demandProved(guarantees.tested(test, test.bound, [tries]), test, test.bound));
  const columns = new Map<string, Part[]>();
  test.parts.forEach((part, index) => {
    inEvidence(`test.parts[${index}]`, () => {
      checkScore(part, setting);
      demandProved(guarantees.tested(part, part.bound, [tries, BigInt(test.parts.length)]), part, part.bound);
    });
    if (!columns.has(part.by)) columns.set(part.by, []);
    columns.get(part.by)!.push(part);
  });
  for (const [by, parts] of columns) inEvidence("test.parts", () => checkColumn(by, parts, test));
}
