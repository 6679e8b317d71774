/** What a certificate assumes and doesn't prove. */
import { plural } from "../base/numbers.js";
import type { Condition } from "../kernel/analysis.js";
import { CONDITION_MEANINGS } from "../verdict/conditions.js";
import type { AnySummary } from "../verdict/types.js";
import { clipped, type Row, type Section, some } from "./rows.js";

/** What a guarantee assumes. It needs nobody's leave. */
export function evidenceAssumptions({ test, train }: { test?: object; train?: object }): string[] {
  if (!test && !train) return [];
  return [
    "The rows are independent draws from where the model will be used.",
    "The columns' names, order and coding, and the label, task, loss, confidence and parts, were fixed before the rows were seen.",
    ...(test ? ["The test set played no part in making the model."] : []),
  ];
}

/** An adapter's base is frozen, and so is the first thing that a reader must know of it. */
function baseAssumption({ subjects }: AnySummary): string[] {
  const isAdapter = subjects.some(({ name }) => name.startsWith("base/") || name === "adapter_config.json");
  return isAdapter ? ["This is an adapter: its base model was not trained on these examples."] : [];
}

function architectureAssumption({ structure, runtime, train }: AnySummary): string[] {
  if (structure === null) return [];
  const fixed = "architecture, and every value held fixed, were chosen without seeing the examples.";
  if (!runtime) return ["The examples are independent draws from where the model will be used.", `The ${fixed}`];
  const restsOnIt = train && !train.vacuous && train.bound !== train.routes.described;
  return [`For ${restsOnIt ? "the guarantee from the training data and " : ""}the bounds on capacity, the ${fixed}`];
}

const guessedTask = ({ task, taskIsGuess }: AnySummary): string[] =>
  taskIsGuess
    ? [`The task is ${task}: that is a guess, which neither the signer nor the model's files confirmed.`]
    : [];

/** The sentences that hold for every certificate of this kind. */
export const assumptionsOf = (summary: AnySummary): string[] => [
  ...baseAssumption(summary),
  ...evidenceAssumptions(summary),
  ...architectureAssumption(summary),
  ...guessedTask(summary),
];

/** Each kind of condition that the certificate has, with its meaning. */
export const conditionsByKind = ({ conditions }: AnySummary): { kind: string; meaning: string; found: Condition[] }[] =>
  Object.entries(CONDITION_MEANINGS)
    .map(([kind, meaning]) => ({ kind, meaning, found: conditions.filter((condition) => condition.kind === kind) }))
    .filter(({ found }) => found.length > 0);

export function conditionsSection(summary: AnySummary): Section {
  const show = ({ at, detail }: Condition): string => `- ${clipped(at)}: ${clipped(detail)}`;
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
