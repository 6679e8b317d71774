/** A certificate's guarantees, as the exports take them. The summary holds only bounds that were checked. */
import {
  asFlag,
  assumptionsOf,
  clipped,
  conditionsByKind,
  gatedTraining,
  hasLoss,
  leadOf,
  resultNotes,
} from "../../../checker/text/index.js";
import {
  type Figures,
  goalWords,
  leaksIn,
  type PartSummary,
  resultName,
  type SampleSummary,
  type Summary,
} from "../../../checker/verdict/index.js";
import { caveatOf, doubtsOf } from "../report.js";

export interface MeasuredSet {
  split: "test" | "train";
  sample: SampleSummary;
  parts: readonly PartSummary[];
}

/** The sets with a guarantee on their loss that a gate would take. */
export function setsOf(summary: Summary): MeasuredSet[] {
  const { test, train } = summary;
  const leaks = leaksIn(summary);
  return [
    ...(hasLoss(test) && !leaks.test ? [{ split: "test" as const, sample: test, parts: test.parts }] : []),
    ...(train && !leaks.train ? [{ split: "train" as const, sample: gatedTraining(train), parts: [] }] : []),
  ];
}

export const sliceOf = ({ by, value }: PartSummary): string =>
  value === null ? `${clipped(by)} in the small groups` : `${clipped(by)}=${clipped(value)}`;

/** With no exponent, which YAML 1.1 would read as text. */
const decimal = (value: number, round: (scaled: number) => number): string =>
  (round(Number((value * 1e9).toPrecision(14))) / 1e9).toFixed(9).replace(/\.?0+$/, "");

export const measuredText = (value: number): string => decimal(Number(value.toPrecision(6)), Math.round);
export const lowerText = (bound: number): string => decimal(bound, Math.floor);
export const boundText = (bound: number): string => decimal(bound, Math.ceil);

/** One figure of a result: the result itself, or one of its groups. */
export interface ResultFigure extends Figures {
  /** The metric's name in a plan where the figure is just that metric, and otherwise one that no tool takes for it. */
  type: string;
  name: string;
  slice?: string;
}

export function resultFigures({ test }: Summary): ResultFigure[] {
  return (test?.results ?? []).flatMap((result) => {
    const { metric, by, groups = [], versus, prevalence } = result;
    const type = `${metric}${prevalence === undefined ? "" : "_at_prevalence"}${versus ? "_minus_champion" : ""}`;
    const figures = ({ estimate, lower, upper }: Figures): Figures => ({ estimate, lower, upper });
    const goal = result.status ? ` (goal ${result.status}: ${goalWords(result)})` : "";
    const inGroup = resultName({ ...result, by: undefined });
    return [
      { ...figures(result), type: by ? `${type}_across_groups` : type, name: resultName(result) + goal },
      ...groups.map((group) => ({
        ...figures(group),
        type,
        name: inGroup,
        slice: by!.map((column, place) => `${clipped(column)}=${clipped(group.group[place]!)}`).join(", "),
      })),
    ].filter(({ estimate }) => estimate !== null);
  });
}

/** The loss is cut off at 1, so it is not the mean error that other tools report under a like name. */
export const lossName = ({ loss }: Summary): string =>
  loss === "zero-one" ? "error_rate" : `capped_${clipped(loss!)}_loss`;

/** The sentences without which the figures would mislead. */
export const provisosOf = (summary: Summary): string[] =>
  [
    ...leadOf(summary, asFlag).paragraphs,
    ...(summary.test ? resultNotes(summary, summary.test) : []),
    caveatOf(summary),
    ...doubtsOf(summary),
    ...assumptionsOf(summary).map((sentence) => `Assumed: ${sentence}`),
    ...conditionsByKind(summary).map(({ kind, meaning }) => `Condition (${kind}): ${meaning}.`),
  ].filter(Boolean);
