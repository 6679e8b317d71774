/** The words for a loss, and for the rows that it was measured on. */
import { plural, showCount } from "../base/numbers.js";
import { quoted } from "../base/printable.js";
import type { SampleSummary, ScoreSummary, Summary, TestSummary } from "../verdict/types.js";
import { showAtMost, showShare, showShareBound } from "./shares.js";

/** What it takes to word a loss. */
export type Judged = Pick<Summary, "loss" | "scale" | "delta" | "plan">;

export type TestWithLoss = TestSummary & SampleSummary;
export const hasLoss = (test: TestSummary | undefined): test is TestWithLoss => typeof test?.bound === "number";

export const showLoss = ({ loss }: Judged, value: number): string =>
  loss === "zero-one" ? showShare(value) : String(Number(value.toPrecision(3)));
export const showBound = ({ loss }: Judged, value: number): string =>
  loss === "zero-one" ? showShareBound(value) : showAtMost(value);

/** The signer chose the name, so it is given only if it is one plain word, and then in quotes. */
export function dataName({ data }: { data: readonly { name: string }[] }): string {
  if (data.length !== 1) return data.length === 0 ? "the data" : `its ${plural(data.length, "data file")}`;
  const { name } = data[0]!;
  return /^[\p{L}\p{M}\p{N}_.+=/-]{1,80}$/u.test(name) ? quoted(name) : "its data file";
}

export function measured(judged: Judged, { examples, errors, units, loss }: ScoreSummary): string {
  const shown = showLoss(judged, loss);
  const overUnits = units ? `, as a mean over ${plural(units, "unit")}` : "";
  if (errors !== null) return `${showCount(errors)} wrong of ${showCount(examples)} (${shown}${overUnits})`;
  const what = judged.loss === "zero-one" ? `${shown} of answers wrong` : `a mean loss of ${shown}`;
  return `${what} on ${plural(examples, "example")}${overUnits}`;
}

export const showError = (error: number): string => {
  const [whole, places] = String(
    Number(error.toPrecision(Math.max(4, Math.min(15, String(Math.trunc(error)).length)))),
  ).split(".");
  return `${/^\d+$/.test(whole!) ? showCount(whole!) : whole}${places ? `.${places}` : ""}`;
};
