/** From a set's rows to its records: one pass for the model, and one for any champion. */
import { randomInt } from "node:crypto";
import { phrase, type Watch } from "../../checker/base/index.js";
import type { Metric, Plan } from "../../checker/format/index.js";
import { usesChampion } from "../../checker/kernel/index.js";
import { refuse } from "../base/errors.js";
import { listed, quoted } from "../base/wording.js";
import { option } from "../options/table.js";
import { defaultMetrics } from "../plan/defaults.js";
import { gradesIn, needsOf } from "../plan/needs.js";
import { pickRows } from "../runtime/rows.js";
import type { Input } from "../runtime/types.js";
import { placesAmong } from "./class-names.js";
import type { ExampleSet, Predictor } from "./example-set.js";
import { demandMeasurable, demandProbabilities, keptFor } from "./measurable.js";
import { type PassResult, passOver } from "./model-pass.js";
import type { ModelRecords, Records } from "./records.js";
import { RowFactCollector, type RowFacts } from "./row-facts.js";
import type { Rows } from "./scorers.js";
import type { TaskSetup } from "./task.js";
import type { TaskRules } from "./task-rules.js";

export interface Question {
  plan: Plan;
  /** The plan's metrics, or those that a certificate has. By default, the task's own. */
  metrics?: readonly Metric[];
  setup: TaskSetup;
  champion?: { predictor: Predictor; setup: TaskSetup };
  isAudit?: boolean;
  /** Set if the rows will be compared with another set's. */
  keepsIdentities?: boolean;
}

export interface Measurement extends Pick<RowFacts, "unit" | "duplicates" | "identities"> {
  set: ExampleSet;
  records: Records;
  metrics: readonly Metric[];
  model: PassResult;
  champion?: PassResult;
  /** In an audit, the inputs of some rows drawn at random, for a second opinion. */
  drawn: readonly Input[][];
}

const DRAWN_ROWS = 8;

/** Reservoir sampling: each slot ends up with a row that is uniform over all so far. */
function draw(drawn: Input[][], { inputs, batch: { rows } }: Rows, before: number): void {
  for (let slot = 0; slot < Math.min(DRAWN_ROWS, before + rows); slot++) {
    const row = randomInt(drawn[slot] ? before + rows : rows);
    if (row < rows) drawn[slot] = inputs.map((input) => pickRows(input, [row]));
  }
}

const recordsOf = ({ outcomes, totals }: PassResult, places: readonly number[]): ModelRecords => ({
  outcomes,
  scale: totals?.scale ?? "unscaled",
  places,
});

/** For each of the model's classes, its place among the champion's. */
function championPlaces(ours: TaskRules, theirs: TaskRules): number[] {
  const places = placesAmong(ours.classes ?? [], theirs.classes ?? []);
  const isAlike = ours.answers === theirs.answers && ours.classes?.length === theirs.classes?.length;
  if (isAlike && !places.includes(-1)) return places;
  const described = ({ classes, answers }: TaskRules): string =>
    classes ? `the classes ${listed(classes.map(quoted))}` : answers === "several" ? "several answers" : `a ${answers}`;
  const message = `The model gives ${described(ours)}, and the champion ${described(theirs)}, so they can't be compared.`;
  return refuse("usage", message, option("champion"));
}

async function measureChampion(
  set: ExampleSet,
  { plan, champion, isAudit }: Question,
  { rules }: PassResult,
  metrics: readonly Metric[],
  watch: Watch,
): Promise<{ result: PassResult; records: ModelRecords }> {
  const { predictor, setup } = champion!;
  const isScored = metrics.some((metric) => !needsOf(metric).includes("grade"));
  const own = predictor.classes ?? [];
  const namesThem = own.length > 0 && !placesAmong(rules?.classes ?? [], own).includes(-1);
  const hasOtherNames = !namesThem && own.some((name, place) => name !== String(place));
  if (hasOtherNames && rules?.classes && !plan.classes) {
    const message = phrase`The champion's classes are ${listed(own.map(quoted))}, and the model's ${listed(rules.classes.map(quoted))}. If they are in the same order, give the data's names for them with ${option("classes")}.`;
    refuse("usage", message, option("champion"));
  }
  let places: number[] = [];
  const result = await passOver(
    {
      columns: { ...set, isScored, grades: gradesIn(metrics) },
      predictor: namesThem ? predictor : { ...predictor, reading: { ...predictor.reading, classes: rules?.classes } },
      setup: rules?.task.kind === "regression" ? { ...setup, kind: "regression" } : setup,
      metrics,
      isChampion: true,
      isAudit,
      keptFor(theirs, hasScores) {
        places = championPlaces(rules!, theirs);
        demandMeasurable(metrics, theirs, hasScores, "champion");
        return keptFor(metrics, plan, rules!.classes, places);
      },
    },
    watch,
  );
  const records = recordsOf(result, places);
  demandProbabilities(metrics, records, "champion");
  return { result, records };
}

export async function measure(set: ExampleSet, question: Question, watch: Watch): Promise<Measurement> {
  const { plan, setup, isAudit } = question;
  const drawn: Input[][] = [];
  let metrics = question.metrics;
  let rules: TaskRules | undefined;
  let collector!: RowFactCollector;
  if (metrics?.some(usesChampion) && !question.champion) {
    const message = phrase`The plan compares the model with a champion. Name that with ${option("champion")}.`;
    refuse("usage", message, option("champion"));
  }
  const model = await passOver(
    {
      columns: set,
      predictor: set.model,
      setup,
      metrics: metrics ?? [],
      isAudit,
      keptFor(found, hasScores) {
        rules = found;
        metrics ??= defaultMetrics(plan, { ...found, hasScores, hasChampion: question.champion !== undefined });
        demandMeasurable(metrics, found, hasScores, "model");
        return keptFor(metrics, plan, found.classes);
      },
      listen(selection) {
        let before = 0;
        collector = new RowFactCollector(set, plan, selection, () => rules);
        return (rows, labels, outputs) => {
          collector.add(rows, labels, outputs);
          if (isAudit) draw(drawn, rows, before);
          before += rows.batch.rows;
        };
      },
    },
    watch,
  );
  const isPassOrFail = (name: string): boolean => model.outcomes[`grade ${name}`]!.every(Number.isInteger);
  const grades = (): { name: string; isPassOrFail: boolean }[] =>
    set.grades.map((name) => ({ name, isPassOrFail: isPassOrFail(name) }));
  metrics ??= defaultMetrics(plan, { grades: grades(), hasChampion: question.champion !== undefined });
  const { unit, duplicates, identities, ...facts } = collector.finish(question.keepsIdentities === true);
  const records: Records = { ...facts, rows: model.rows, model: recordsOf(model, [...(rules?.classes?.keys() ?? [])]) };
  demandProbabilities(metrics, records.model, "model");
  const champion =
    question.champion && (await measureChampion(set, question, model, metrics.filter(usesChampion), watch));
  records.champion = champion?.records;
  return { set, records, metrics, model, champion: champion?.result, unit, duplicates, identities, drawn };
}
