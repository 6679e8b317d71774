/** What a certificate assumes and doesn't prove. */
import { plural } from "../base/numbers.js";
import { isolated } from "../base/printable.js";
import type { Condition } from "../kernel/analysis.js";
import { CONDITION_MEANINGS } from "../verdict/conditions.js";
import type { Summary } from "../verdict/types.js";
import { clipped, type Row, type Section, some } from "./rows.js";

/** What a guarantee assumes. It needs nobody's leave. */
export function evidenceAssumptions({ test, train }: Pick<Summary, "test" | "train">): string[] {
  if (!test && !train) return [];
  const draws = test?.units ? "units" : "rows";
  const source = test?.log ? "the benchmark's own source" : "where the model will be used";
  const choices = test?.results ? "the plan and its goals" : "the subgroups";
  const fixed = test?.log
    ? "The prompts, the grading, the confidence"
    : "The reading (the columns' names, order and coding), the output that was judged, the threshold, the label, task, loss and confidence";
  return [
    `The ${draws} are independent draws from ${source}.`,
    `${fixed}, and ${choices} were all fixed before the rows were seen.`,
    ...(test ? ["The test set played no part in making the model."] : []),
    ...(test?.results?.length ? ["The intervals hold one at a time, and not all together."] : []),
  ];
}

/** An adapter's base is frozen, and so is the first thing that a reader must know of it. */
function baseAssumption({ subjects }: Summary): string[] {
  const isAdapter = subjects.some(({ name }) => name.startsWith("base/") || name === "adapter_config.json");
  return isAdapter ? ["This is an adapter: its base model was not trained on these examples."] : [];
}

function architectureAssumption({ structure, test, train }: Summary): string[] {
  if (structure === null) return [];
  const fixed = "architecture, and every value held fixed, were chosen without seeing the examples.";
  if (!test && !train) return ["The examples are independent draws from where the model will be used.", `The ${fixed}`];
  const restsOnIt = train && !train.vacuous && train.bound !== train.routes.described;
  return [`For ${restsOnIt ? "the training data's bound as stored and " : ""}the bounds on capacity, the ${fixed}`];
}

const guessedTask = ({ task, taskIsGuess }: Summary): string[] =>
  taskIsGuess
    ? [`The task is ${task}: that is a guess, which neither the signer nor the model's files confirmed.`]
    : [];

/** The sentences that hold for every certificate of this kind. */
export const assumptionsOf = (summary: Summary): string[] => [
  ...baseAssumption(summary),
  ...evidenceAssumptions(summary),
  ...architectureAssumption(summary),
  ...guessedTask(summary),
];

/** Each kind of condition that the certificate has, with its meaning. */
export const conditionsByKind = ({ conditions }: Summary): { kind: string; meaning: string; found: Condition[] }[] =>
  Object.entries(CONDITION_MEANINGS)
    .map(([kind, meaning]) => ({ kind, meaning, found: conditions.filter((condition) => condition.kind === kind) }))
    .filter(({ found }) => found.length > 0);

export function conditionsSection(summary: Summary): Section {
  const show = ({ at, detail }: Condition): string => `- ${isolated(clipped(at))}: ${isolated(clipped(detail))}`;
  const byKind = conditionsByKind(summary).map(
    ({ kind, meaning, found }): Row => [
      kind,
      [`${meaning} (${plural(found.length, "place")})`, ...some(found, show)].join("\n"),
    ],
  );
  const none = byKind.length === 0 ? ["There are no other conditions."] : [];
  return {
    title: "Conditions: assumed, not proved",
    rows: [["", [...assumptionsOf(summary), ...none].join(" ")], ...byKind],
  };
}
