/** A certificate's guarantees, as the exports take them. The summary holds only bounds that were checked. */
import { asFlag, assumptionsOf, clipped, conditionsByKind, leadOf } from "../../../checker/text/index.js";
import type { AnySummary, PartSummary, SampleSummary } from "../../../checker/verdict/index.js";
import { caveatOf, doubtsOf } from "../report.js";

export interface MeasuredSet {
  split: "test" | "train";
  sample: SampleSummary;
  parts: readonly PartSummary[];
}

export const setsOf = ({ test, train }: AnySummary): MeasuredSet[] => [
  ...(test ? [{ split: "test" as const, sample: test, parts: test.parts }] : []),
  ...(train ? [{ split: "train" as const, sample: train, parts: [] }] : []),
];

export const sliceOf = ({ by, value }: PartSummary): string => `${clipped(by)}=${clipped(value)}`;

/** With no exponent, which YAML 1.1 would read as text. */
const decimal = (value: number, round: (scaled: number) => number): string =>
  (round(Number((value * 1e9).toPrecision(14))) / 1e9).toFixed(9).replace(/\.?0+$/, "");

export const measuredText = (value: number): string => decimal(Number(value.toPrecision(6)), Math.round);
export const boundText = (bound: number): string => decimal(bound, Math.ceil);

/** The loss is cut off at 1, so it is not the mean error that other tools report under a like name. */
export const lossName = ({ loss }: AnySummary): string =>
  loss === "zero-one" ? "error_rate" : `capped_${clipped(loss)}_loss`;

/** The sentences without which the figures would mislead. */
export const provisosOf = (summary: AnySummary): string[] =>
  [
    ...leadOf(summary, asFlag).paragraphs,
    caveatOf(summary),
    ...doubtsOf(summary),
    ...assumptionsOf(summary).map((sentence) => `Assumed: ${sentence}`),
    ...conditionsByKind(summary).map(({ kind, meaning }) => `Condition (${kind}): ${meaning}.`),
  ].filter(Boolean);
