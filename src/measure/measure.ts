/** From a set's rows to its records: one pass for the model, and one for any champion. */
import { randomInt } from "node:crypto";
import { phrase, type Watch } from "../../checker/base/index.js";
import type { Metric, Plan } from "../../checker/format/index.js";
import { usesChampion } from "../../checker/kernel/index.js";
import { refuse } from "../base/errors.js";
import { option } from "../options/table.js";
import { defaultMetrics } from "../plan/defaults.js";
import { pickRows } from "../runtime/rows.js";
import type { Input } from "../runtime/types.js";
import { type Champion, passOfChampion } from "./champion.js";
import { type ExampleSet, givesScores } from "./example-set.js";
import { demandMeasurable, demandProbabilities, keptFor, notesOnThreshold } from "./measurable.js";
import { type PassResult, passOver } from "./model-pass.js";
import { possibleInputs } from "./possible-inputs.js";
import type { ModelRecords, Records } from "./records.js";
import { RowFactCollector, type RowFacts, unitColumnsOf } from "./row-facts.js";
import type { Rows } from "./scorers.js";
import type { TaskSetup } from "./task.js";
import type { TaskRules } from "./task-rules.js";

export interface Question {
  plan: Plan;
  /** The plan's metrics, or those that a certificate has. By default, the task's own. */
  metrics?: readonly Metric[];
  setup: TaskSetup;
  champion?: Champion;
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

export async function measure(set: ExampleSet, question: Question, watch: Watch): Promise<Measurement> {
  const { plan, setup, isAudit } = question;
  const drawn: Input[][] = [];
  const ofChampion = question.champion && { hasScores: givesScores(question.champion.predictor) };
  let metrics = question.metrics;
  let rules: TaskRules | undefined;
  let collector!: RowFactCollector;
  if (metrics?.some(usesChampion) && !question.champion) {
    const message = phrase`The plan compares the model with a champion. Name that with ${option("champion")}.`;
    refuse("usage", message, option("champion"));
  }
  const standIns = set.model.run || unitColumnsOf(set).length > 0 ? undefined : await possibleInputs(set, plan);
  const model = await passOver(
    {
      columns: set,
      predictor: set.model,
      setup,
      metrics: metrics ?? [],
      isAudit,
      keptFor(found, hasScores) {
        rules = found;
        metrics ??= defaultMetrics(plan, { ...found, hasScores, champion: ofChampion });
        demandMeasurable(metrics, found, hasScores, "model");
        return keptFor(metrics, plan, found.classes);
      },
      listen(selection) {
        let before = 0;
        collector = new RowFactCollector(set, plan, selection, () => rules, standIns?.wanted);
        return (rows, labels, outputs) => {
          collector.add(rows, labels, outputs);
          if (isAudit) draw(drawn, rows, before);
          before += rows.batch.rows;
        };
      },
    },
    watch,
  );
  model.notes.push(...(standIns?.notes ?? []), ...notesOnThreshold(plan, rules?.classes));
  const isPassOrFail = (name: string): boolean => model.outcomes[`grade ${name}`]!.every(Number.isInteger);
  const grades = (): { name: string; isPassOrFail: boolean }[] =>
    set.grades.map((name) => ({ name, isPassOrFail: isPassOrFail(name) }));
  metrics ??= defaultMetrics(plan, { grades: grades(), champion: ofChampion });
  const { unit, duplicates, identities, ...facts } = collector.finish(question.keepsIdentities === true);
  const records: Records = { ...facts, rows: model.rows, model: recordsOf(model, [...(rules?.classes?.keys() ?? [])]) };
  demandProbabilities(metrics, records.model, "model");
  const compared = metrics.filter(usesChampion);
  const champion =
    question.champion &&
    (await passOfChampion({ set, plan, champion: question.champion, rules, metrics: compared, isAudit }, watch));
  if (champion) {
    records.champion = recordsOf(champion.result, champion.places);
    demandProbabilities(compared, records.champion, "champion");
    if (compared.length === 0) champion.result.notes.push(`No metric has "versus": "champion", so it is not compared.`);
  }
  return { set, records, metrics, model, champion: champion?.result, unit, duplicates, identities, drawn };
}
