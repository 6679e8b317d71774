/** The metrics that a plan with none of its own gets. They have no goals. */
import type { Metric, Plan } from "../../checker/format/index.js";
import { limits } from "../../checker/kernel/index.js";

/** What is known of the model's answers, or of the rows' grades. */
export interface Measurable {
  answers?: "class" | "number" | "interval" | "several";
  classes?: readonly string[];
  hasScores?: boolean;
  grades?: readonly { name: string; isPassOrFail: boolean }[];
  champion?: { hasScores: boolean };
}

const MOST_LISTED_CLASSES = 20;
const MOST_AVERAGED_CLASSES = 1024;

const named = (...names: Metric["metric"][]): Metric[] => names.map((metric) => ({ metric }));

function overall({ weight }: Plan, { answers, classes = [], hasScores, grades }: Measurable): Metric[] {
  if (grades)
    return grades.map(({ name, isPassOrFail }) => ({ metric: isPassOrFail ? "pass-rate" : "mean-grade", grade: name }));
  if (answers === "number") return named("mae", "rmse");
  if (answers === "interval") return named("coverage");
  if (answers === "several") return [];
  if (classes.length === 2)
    return [
      ...named("accuracy", "recall", "specificity", "precision", "f1"),
      ...(hasScores && !weight ? named("auc") : []),
    ];
  const listed = classes.length <= MOST_LISTED_CLASSES ? classes : [];
  return [
    ...named("accuracy"),
    ...(classes.length <= MOST_AVERAGED_CLASSES ? named("balanced-accuracy") : []),
    ...listed.flatMap((name) => named("recall", "precision").map((metric) => ({ ...metric, class: name }))),
  ];
}

export function defaultMetrics(plan: Plan, measurable: Measurable): Metric[] {
  const whole = overall(plan, measurable);
  const { champion } = measurable;
  const ofBoth = champion
    ? overall(plan, { ...measurable, hasScores: measurable.hasScores && champion.hasScores })
    : [];
  const compared = ofBoth.filter((metric) => metric.class === undefined);
  return [
    ...whole,
    ...compared.map((metric): Metric => ({ ...metric, versus: "champion" })),
    ...(plan.by ?? []).flatMap((column) => whole.map((metric) => ({ ...metric, by: [column] }))),
  ].slice(0, limits.metrics);
}
