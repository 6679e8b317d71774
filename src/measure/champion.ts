/** The champion's pass over the same rows, with its classes matched to the model's. */
import { phrase, type Watch } from "../../checker/base/index.js";
import type { Metric, Plan } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import { grouped, listed, quoted } from "../base/wording.js";
import { option } from "../options/table.js";
import { gradesIn, needsOf } from "../plan/needs.js";
import { placesAmong } from "./class-names.js";
import type { ExampleSet, Predictor } from "./example-set.js";
import { demandMeasurable, keptFor } from "./measurable.js";
import { type PassResult, passOver } from "./model-pass.js";
import type { TaskSetup } from "./task.js";
import type { TaskRules } from "./task-rules.js";

export interface Champion {
  predictor: Predictor;
  setup: TaskSetup;
}

export interface Comparison {
  set: ExampleSet;
  plan: Plan;
  champion: Champion;
  /** The model's. Absent where only grades are compared. */
  rules: TaskRules | undefined;
  metrics: readonly Metric[];
  isAudit?: boolean;
}

/** The data's names for the champion's classes, in its own order. It may know them by those, or as the model does. */
function classesOf({ set, plan, champion }: Comparison, classes: readonly string[]): readonly string[] {
  const own = champion.predictor.classes ?? [];
  for (const names of [classes, set.model.classes ?? []]) {
    const places = placesAmong(own, names);
    if (own.length === classes.length && !places.includes(-1)) return places.map((place) => classes[place]!);
  }
  const isNumbered = own.every((name, place) => name === String(place));
  if (isNumbered || plan.classes || !placesAmong(own, classes).includes(-1)) return classes;
  const message = phrase`The champion's classes are ${listed(own.map(quoted))}, and the model's ${listed(classes.map(quoted))}. If they are in the same order, give the data's names for them with ${option("classes")}.`;
  return refuse("usage", message, option("champion"));
}

/** The champion is put to the model's task. A number becomes a class only by a sigmoid or a threshold. */
function kindOf({ champion: { predictor, setup }, rules }: Comparison): TaskSetup["kind"] {
  if (rules?.task.kind === "regression") return "regression";
  if (setup.kind !== "regression") return setup.kind;
  if (predictor.runner?.link === "sigmoid" || predictor.reading.threshold !== undefined) return "binary";
  const message = `The model gives a class, and the champion a number. To cut that into two classes, give the plan a "championThreshold".`;
  return refuse("usage", message, option("champion"));
}

/** For each of the model's classes, its place among the champion's. */
function placesIn(theirs: TaskRules, ours: TaskRules, { threshold, championThreshold }: Plan): number[] {
  const places = placesAmong(ours.classes ?? [], theirs.classes ?? []);
  const isAlike = ours.answers === theirs.answers && ours.classes?.length === theirs.classes?.length;
  if (!isAlike || places.includes(-1)) {
    const described = ({ classes, answers }: TaskRules): string =>
      classes
        ? `the classes ${listed(classes.map(quoted))}`
        : { class: "a class", number: "a number", interval: "an interval", several: "several answers" }[answers];
    const message = `The model gives ${described(ours)}, and the champion ${described(theirs)}, so they can't be compared.`;
    refuse("usage", message, option("champion"));
  }
  const borrowsThreshold = threshold !== undefined && championThreshold === undefined;
  if (borrowsThreshold && theirs.answer.threshold !== undefined && places[1] !== 1) {
    const message = `The threshold is on the score of ${quoted(ours.classes![1]!)}, and the champion's second class is ${quoted(theirs.classes![1]!)}. Give the plan a "championThreshold" on that one's score.`;
    refuse("usage", message, option("champion"));
  }
  return places;
}

/** A gap in a file may be a row that was never scored. Counted as the champion's error, it would flatter the model. */
function demandEveryRow({ outcomes: { isNotFinite } }: PassResult): void {
  const first = isNotFinite?.indexOf(1) ?? -1;
  if (first < 0) return;
  const message = `The champion's prediction for row ${grouped(first + 1)} of the data is empty or not finite. Give the answer that it gives there in use.`;
  refuse("unreadable", message, option("championPredictions"));
}

export async function passOfChampion(
  comparison: Comparison,
  watch: Watch,
): Promise<{ result: PassResult; places: number[] }> {
  const { set, plan, champion, rules, metrics, isAudit } = comparison;
  const { predictor, setup } = champion;
  const isScored = metrics.some((metric) => !needsOf(metric).includes("grade"));
  const classes = isScored && rules?.classes ? classesOf(comparison, rules.classes) : undefined;
  let places: number[] = [];
  const result = await passOver(
    {
      columns: { ...set, isScored, grades: gradesIn(metrics) },
      predictor: { ...predictor, reading: { ...predictor.reading, classes } },
      setup: isScored ? { ...setup, kind: kindOf(comparison) } : setup,
      metrics,
      isChampion: true,
      isAudit,
      keptFor(theirs, hasScores) {
        places = placesIn(theirs, rules!, plan);
        demandMeasurable(metrics, theirs, hasScores, "champion");
        return keptFor(metrics, plan, rules!.classes, places);
      },
    },
    watch,
  );
  if (predictor.predictions) demandEveryRow(result);
  return { result, places };
}
