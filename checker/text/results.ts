/** What a verdict says of a plan's goals and results. */
import { plural, showCount } from "../base/numbers.js";
import { isScaled } from "../kernel/results/plan.js";
import type { Figures, GroupSummary, ResultSummary, Summary, TestSummary } from "../verdict/types.js";
import {
  acrossIn,
  goalWords,
  groupName,
  type Kind,
  remarksOn,
  resultName,
  showEstimate,
  showInterval,
  worseSide,
  worstFirst,
} from "../verdict/wording.js";
import { gaugesFor } from "./gauges.js";
import { folded, type ResultBlock, type ResultLine, type Row, type Section } from "./rows.js";
import { showConfidence } from "./shares.js";

export type Planned = Pick<Summary, "delta" | "plan">;

export const goalsIn = (results: readonly ResultSummary[] = []): ResultSummary[] =>
  results.filter(({ status }) => status);

function goalsHeadline(goals: readonly ResultSummary[]): string {
  const met = goals.filter(({ status }) => status === "met").length;
  if (goals.length === 1) return met === 1 ? "The plan's one goal is met." : "The plan's one goal is not met.";
  return `${met} of ${goals.length} goals ${met === 1 ? "is" : "are"} met.`;
}

const figuresOf = (kind: Kind, figures: Figures): Pick<ResultLine, "estimate" | "interval"> => ({
  estimate: showEstimate(kind, figures),
  interval: showInterval(kind, figures),
});

export function goalsSection({ delta, plan }: Planned, { results }: TestSummary): Section | undefined {
  const goals = goalsIn(results);
  if (goals.length === 0) return undefined;
  const blocks = goals.map((goal) => ({
    status: goal.status,
    name: `${resultName(goal)}, ${goalWords(goal)}`,
    ...figuresOf(goal, goal),
    remark: remarksOn(goal).join("; "),
    gauge: gaugesFor(goal, [goal])[0],
    groups: [],
  }));
  const scaled = goals.filter(isScaled);
  const key = [
    `Each figure has its ${showConfidence(delta)} confidence interval. A goal is met if all of that satisfies it, failed if none does, and otherwise undecided.`,
    ...(scaled.length > 0 ? [capNote(scaled, plan?.scale)] : []),
  ];
  return { title: goalsHeadline(goals), rows: [["", key.join(" ")]], results: { blocks } };
}

/** A subgroup's own figure is no gap or ratio, and has a goal only where the result's is for every subgroup. */
export function kindOfGroups(result: ResultSummary): Kind {
  const { metric, versus, atLeast, atMost } = result;
  const across = acrossIn(result);
  return { metric, versus, ...(across === "least" && { atLeast }), ...(across === "greatest" && { atMost }) };
}

export function sizeOf({ rows, units }: Pick<GroupSummary, "rows" | "units">): string {
  if (rows === null) return "absent, or too small to name";
  return `${plural(rows, "row")}${units ? ` in ${plural(units, "unit")}` : ""}`;
}

function blockOf(result: ResultSummary): ResultBlock {
  const { status, rowsLeftOut = "0" } = result;
  const groups = worstFirst(result);
  const kind = kindOfGroups(result);
  const gauges = gaugesFor(kind, groups);
  const isHighWorse = worseSide(result) === "highest";
  const { open, fold } = folded(
    groups.map((group, index) => ({
      name: groupName(group),
      ...figuresOf(kind, group),
      remark: sizeOf(group),
      gauge: gauges[index],
    })),
    groups.map(({ lower, upper }) => (isHighWorse ? (lower ?? -Number.MAX_VALUE) : -(upper ?? Number.MAX_VALUE))),
  );
  return {
    name: resultName(result),
    ...figuresOf(result, result),
    remark: status ? `${status}: ${goalWords(result)}` : "",
    // The subgroups' own drawings say more, and a second scale above theirs would mislead.
    gauge: groups.length > 0 ? undefined : gaugesFor(result, [result])[0],
    groups: open,
    fold,
    ...(rowsLeftOut !== "0" && { note: `${plural(rowsLeftOut, "row")} left out` }),
  };
}

function capNote(results: readonly ResultSummary[], scale: string | undefined): string {
  if (scale === undefined)
    return "MAE and RMSE have no interval, since no rule can bound an unbounded error. State a scale in the plan to get one for errors capped at it.";
  const isOver = results.some(({ lower, upper, estimate }) => estimate !== null && (lower === null || upper === null));
  const over = isOver ? " A measured error was above it, so an end that it bears on has no limit." : "";
  return `The intervals and goals of MAE and RMSE are about errors capped at ${scale}. Their estimates are not capped.${over}`;
}

export function resultNotes({ plan }: Planned, test: TestSummary): string[] {
  const { results = [], units, champion } = test;
  const scaled = results.filter(isScaled);
  const notFinite = (whose: string, found: TestSummary["notFinite"]): string | undefined =>
    found &&
    `${whose} score is not finite on ${plural(found.rows, "row")}, first on row ${showCount(found.first)}. That is a wrong answer for accuracy and error, and leaves other metrics with no figures.`;
  const notes = [
    notFinite("The model's", test.notFinite),
    notFinite("The champion's", champion?.notFinite),
    scaled.length > 0 && capNote(scaled, plan?.scale),
    units && "Every unit counts once, so these figures differ from scikit-learn's, which count every row once.",
    plan?.weight && "Rows are weighted.",
    results.some(({ versus }) => versus) &&
      "Against the champion, a figure is the model's less the champion's, in points for a share.",
    results.some(({ rowsLeftOut = "0" }) => rowsLeftOut !== "0") &&
      "A result covers only the subgroups that it names, and says nothing of the rows left out: those of a subgroup of fewer than 10 rows, or units, or of one that the plan doesn't list.",
  ];
  return notes.filter((note) => typeof note === "string");
}

export function resultsSections(planned: Planned, test: TestSummary): Section[] {
  const { results = [] } = test;
  if (results.length === 0) return [];
  const heading = ["metric", "estimate", `${showConfidence(planned.delta)} interval`] as const;
  const notes = resultNotes(planned, test);
  const rows: Row[] = notes.length > 0 ? [["", notes.join(" ")]] : [];
  const blocks = results.map(blockOf);
  return [{ title: "Results, whose confidence intervals hold one at a time", rows, results: { heading, blocks } }];
}
