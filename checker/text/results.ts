/** What a verdict says of a plan's goals and results. */
import { plural, showCount } from "../base/numbers.js";
import { isScaled } from "../kernel/results/plan.js";
import type { ResultSummary, Summary, TestSummary } from "../verdict/types.js";
import {
  acrossIn,
  goalWords,
  groupName,
  remarksOn,
  resultName,
  showEstimate,
  showInterval,
  worstFirst,
} from "../verdict/wording.js";
import type { Row, Section } from "./rows.js";
import { showConfidence } from "./shares.js";

/** Past this many, only a result's worst groups are shown. */
const GROUPS_SHOWN = 12;

export const goalsIn = (results: readonly ResultSummary[] = []): ResultSummary[] =>
  results.filter(({ status }) => status);

function goalsHeadline(goals: readonly ResultSummary[]): string {
  const met = goals.filter(({ status }) => status === "met").length;
  if (goals.length === 1) return met === 1 ? "The plan's one goal is met." : "The plan's one goal is not met.";
  return `${met} of ${goals.length} goals ${met === 1 ? "is" : "are"} met.`;
}

export function goalsSection(results: readonly ResultSummary[] | undefined): Section | undefined {
  const goals = goalsIn(results);
  if (goals.length === 0) return undefined;
  const lines = goals.map((goal) => [
    goal.status!,
    `${resultName(goal)}, ${goalWords(goal)}`,
    showEstimate(goal, goal),
    showInterval(goal, goal),
    remarksOn(goal).join("; "),
  ]);
  return { title: goalsHeadline(goals), rows: [], list: { lines } };
}

/** Of the first result by groups that says which way is worse, preferring an unmet goal. */
export function worstSubgroup({ results = [] }: TestSummary): string[] {
  const unmet = results.filter(({ status }) => status !== undefined && status !== "met");
  for (const result of [...unmet, ...goalsIn(results), ...results]) {
    const across = acrossIn(result);
    const worst = worstFirst(result).find(({ estimate }) => estimate !== null);
    if (!worst || (across !== "least" && across !== "greatest")) continue;
    const name = resultName({ ...result, status: undefined });
    const figures = `${showEstimate(result, worst)} ${showInterval(result, worst)}`;
    return [`The ${name} is for ${groupName(worst)}: ${figures}, on ${plural(worst.rows!, "row")}.`];
  }
  return [];
}

function groupLines(result: ResultSummary): string[][] {
  const { groups = [], rowsLeftOut = "0" } = result;
  const shown = groups.length <= GROUPS_SHOWN ? groups : worstFirst(result).slice(0, GROUPS_SHOWN);
  // A group's own figure is no gap or ratio.
  const kind = { metric: result.metric, versus: result.versus };
  const notes = [
    shown.length < groups.length && `and ${plural(groups.length - shown.length, "more group")}`,
    rowsLeftOut !== "0" && `${plural(rowsLeftOut, "row")} left out`,
  ];
  return [
    ...shown.map((group) => [
      `- ${groupName(group)}`,
      showEstimate(kind, group),
      showInterval(kind, group),
      group.rows === null ? "absent, or too small to name" : plural(group.rows, "row"),
    ]),
    ...notes.filter((note) => note !== false).map((note) => [`- ${note}`, "", "", ""]),
  ];
}

function capNote(results: readonly ResultSummary[], scale: string | undefined): string {
  if (scale === undefined)
    return "MAE and RMSE have no interval, since no rule can bound an unbounded error. State a scale in the plan to get one for errors capped at it.";
  const isOver = results.some(({ lower, upper, estimate }) => estimate !== null && (lower === null || upper === null));
  const over = isOver ? " A measured error was above it, so an end that it bears on has no limit." : "";
  return `The intervals and goals of MAE and RMSE are about errors capped at ${scale}. Their estimates are not capped.${over}`;
}

type Planned = Pick<Summary, "delta" | "plan">;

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
      "A result covers only the groups that it names. One of fewer than 10 rows, or units, gets no name and takes no part.",
  ];
  return notes.filter((note) => typeof note === "string");
}

export function resultsSections(planned: Planned, test: TestSummary): Section[] {
  const { results = [] } = test;
  if (results.length === 0) return [];
  const lines = results.flatMap((result) => [
    [
      resultName(result),
      showEstimate(result, result),
      showInterval(result, result),
      result.status ? `${result.status}: ${goalWords(result)}` : "",
    ],
    ...groupLines(result),
  ]);
  const heading = ["metric", "estimate", `${showConfidence(planned.delta)} interval`, ""];
  const notes = resultNotes(planned, test);
  const rows: Row[] = notes.length > 0 ? [["", notes.join(" ")]] : [];
  return [{ title: "Results, whose intervals hold one at a time", rows, list: { heading, lines } }];
}
