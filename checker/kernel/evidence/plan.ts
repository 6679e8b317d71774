/** What was measured must be what the plan asks for, so that a verifier who pins the plan pins all of it. */
import canonicalize from "canonicalize";
import { Rejection } from "../../base/rejection.js";
import type { Answer, Plan, Statement } from "../../format/types.js";
import { isLess, parseRational } from "../exact.js";
import { limit } from "../limits.js";
import { checkPlan } from "../results/plan.js";
import { demand, type Setting } from "./sample.js";

type Predicate = Statement["predicate"];

/** What is wrong usage in a plan's file makes a certificate invalid. */
export function asProof<T>(check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof Rejection && error.code === "usage" ? new Rejection("proof", error.text) : error;
  }
}

const isEqual = (a: string, b: string): boolean =>
  !isLess(parseRational(a), parseRational(b)) && !isLess(parseRational(b), parseRational(a));

const READ_AS_PLANNED = ["output", "threshold", "classes", "features", "dims", "encoding", "missing"] as const;

export function checkPlanned(plan: Plan, { evidence, task, delta, analysis }: Setting, predicate: Predicate): void {
  if (evidence.countsAreCeilings) return;
  limit("metrics", plan.metrics?.length ?? 0);
  asProof(() => checkPlan(plan));
  const { reading, test } = evidence;
  for (const field of READ_AS_PLANNED)
    demand(canonicalize(plan[field]) === canonicalize(reading[field]), `its "${field}" is not the reading's`);
  const dropped = new Set(reading.drop);
  demand(
    (plan.drop ?? []).every((column) => dropped.has(column)),
    "the reading keeps a column that it drops",
  );
  demand(isEqual(plan.delta ?? "0.05", delta), `its delta is not the ${delta} that is claimed`);
  demand(!plan.metrics || test !== undefined, "its metrics need a test set");
  demand((plan.task ?? task) === task, `its task is not ${task}`);
  if (task !== "regression") return;
  const { loss, scale } = analysis ?? (predicate.task as { loss: string; scale: string });
  demand((plan.loss ?? loss) === loss, `its loss is not the task's, ${loss}`);
  demand(Number(plan.scale ?? scale) === Number(scale), `its scale is not the task's, ${scale}`);
}

export function checkAnswer(answer: Answer, { evidence, analysis }: Setting, { task }: Predicate): void {
  if (evidence.countsAreCeilings) return;
  const { plan, test } = evidence;
  const isGraded = answer.from === "grades";
  demand(
    analysis !== undefined || isGraded === (task.kind === "graded"),
    'the task is "graded" just where grades were read',
  );
  demand((plan.threshold ?? answer.threshold) === answer.threshold, "its threshold is not the plan's");
  if ("threshold" in task && !isGraded) {
    const used = answer.programThreshold ?? answer.threshold;
    const wasNoneUsed = used === undefined && answer.from !== "scores";
    demand(
      wasNoneUsed || used === task.threshold,
      `the task's threshold, ${task.threshold}, is not the one that was used`,
    );
  }
  const champion = test?.champion?.answer;
  if (champion?.from !== "scores") return;
  const planned = plan.championThreshold ?? plan.threshold ?? champion.threshold;
  demand(planned === champion.threshold, "the champion's threshold is not the plan's");
}
