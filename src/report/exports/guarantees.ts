/** A certificate's guarantees, as the exports take them. The summary holds only bounds that were checked. */
import {
  asFlag,
  assumptionsOf,
  clipped,
  conditionsByKind,
  gatedTraining,
  hasLoss,
  leadSentences,
  resultNotes,
  runSection,
  showConfidence,
  shownParts,
} from "../../../checker/text/index.js";
import {
  type Figures,
  goalWords,
  leaksIn,
  measureName,
  type PartSummary,
  type ResultSummary,
  resultName,
  type SampleSummary,
  type Summary,
} from "../../../checker/verdict/index.js";
import { caveatOf, doubtsOf, isMeasured } from "../report.js";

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
    ...(hasLoss(test) && !leaks.test
      ? [{ split: "test" as const, sample: test, parts: shownParts(summary, test) }]
      : []),
    ...(train && !leaks.train ? [{ split: "train" as const, sample: gatedTraining(train), parts: [] }] : []),
  ];
}

export const sliceOf = ({ by, value }: PartSummary): string =>
  value === null ? `${clipped(by)} in the small subgroups` : `${clipped(by)}=${clipped(value)}`;

/** All of a number's digits with no exponent, which YAML 1.1 would read as text. */
export const decimal = (value: number): string =>
  (value || 0).toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 21 });

/** Bounds are short decimals, and stay as they were signed. Estimates are rounded. */
export const rounded = (value: number): number => Number(value.toPrecision(6));

export const NO_FIGURE = "no figure";

/** One figure of a result: the result itself, or one of its subgroups. */
export interface ResultFigure extends Figures {
  /** The metric's name in a plan where the figure is just that metric, and otherwise one that no tool takes for it. */
  type: string;
  name: string;
  slice?: string;
  /** What the figure is of, and how it stands to its goal. */
  facts: Record<string, string | number | undefined>;
}

/** Never rounded past an end of its interval. */
function figuresOf({ estimate, lower, upper }: Figures): Figures {
  const short = estimate === null ? null : rounded(estimate);
  const isOutside = short !== null && (short < (lower ?? short) || short > (upper ?? short));
  return { estimate: isOutside ? estimate : short, lower, upper };
}

function figuresIn(result: ResultSummary, { plan }: Summary): ResultFigure[] {
  const { metric, by, groups = [], versus, prevalence, k, absolute, relative, status, atLeast, atMost } = result;
  const type = `${metric}${prevalence === undefined ? "" : "_at_prevalence"}${versus ? "_minus_champion" : ""}`;
  const facts = {
    class: result.class && clipped(result.class),
    grade: result.grade && clipped(result.grade),
    ...{ k, absolute, relative, prevalence },
    interval_caps_errors_at: metric === "mae" || metric === "rmse" ? plan?.scale : undefined,
  };
  const whole = {
    ...figuresOf(result),
    type: by ? `${type}_across_groups` : type,
    name: resultName(result) + (status ? ` (goal ${status}: ${goalWords(result)})` : ""),
    facts: { ...facts, goal: status, at_least: atLeast, at_most: atMost, rows_left_out: result.rowsLeftOut },
  };
  return [
    whole,
    ...groups.map((group) => ({
      ...figuresOf(group),
      type,
      name: measureName(result),
      slice: by!.map((column, place) => `${clipped(column)}=${clipped(group.group[place]!)}`).join(", "),
      facts: { ...facts, rows: group.rows ?? undefined },
    })),
  ];
}

/** Two results may share their subgroups, as a least and a gap do. Each of those is given once. */
export function resultFigures(summary: Summary): ResultFigure[] {
  const all = (summary.test?.results ?? []).flatMap((result) => figuresIn(result, summary));
  return [...new Map(all.map((figure) => [JSON.stringify(figure), figure])).values()];
}

export function intervalText({ lower, upper }: Figures, { delta }: Summary): string {
  if (lower === null && upper === null) return "no confidence interval";
  const [from, to] = [lower, upper].map((end) => (end === null ? "no limit" : decimal(end)));
  return `${showConfidence(delta)} confidence interval ${from} to ${to}`;
}

/** The loss is cut off at 1, so it is not the mean error that other tools report under a like name. */
export const lossName = ({ loss }: Summary): string =>
  loss === "zero-one" ? "error_rate" : `capped_${clipped(loss!)}_loss`;

/** The sentences without which the figures would mislead. */
export const provisosOf = (summary: Summary): string[] =>
  [
    ...new Set([
      ...leadSentences(summary, asFlag),
      ...(summary.test ? resultNotes(summary, summary.test) : []),
      ...(isMeasured(summary) ? runSection(summary).rows : []).map(
        ([label, text]) => `${label}: ${text.replaceAll("\n", "; ")}.`,
      ),
      caveatOf(summary),
      ...doubtsOf(summary),
      ...assumptionsOf(summary).map((sentence) => `Assumed: ${sentence}`),
      ...conditionsByKind(summary).map(({ kind, meaning }) => `Condition (${kind}): ${meaning}.`),
    ]),
  ].filter(Boolean);
