/** A test set's results: the plan's metrics, from just the leaves that they need, each by its derivation. */
import canonicalize from "canonicalize";
import { refuse } from "../../base/rejection.js";
import type { Interval, Metric, Result, TestSet } from "../../format/types.js";
import type { Fraction } from "../analysis.js";
import { asProof } from "../evidence/plan.js";
import { demand, inEvidence, type Setting } from "../evidence/sample.js";
import { UpperLimits } from "../evidence/upper-limit.js";
import { checkCounts } from "./counts.js";
import { checkDerivation, type Replay } from "./derivation.js";
import { checkGroupings } from "./groups.js";
import { definitionOf, hasGoal } from "./metrics.js";
import { Leaves, type Quantity } from "./quantity.js";
import { etaOf, leavesIn, type ResultShape, shapesOf } from "./shape.js";
import { checkTotals } from "./totals.js";

function checkAsked(metrics: readonly Metric[], test: TestSet, { evidence: { plan }, task }: Setting): void {
  if (plan.metrics) demand(canonicalize(metrics) === canonicalize(plan.metrics), "they are not for the plan's metrics");
  else demand(!metrics.some(hasGoal), "a goal must be in the plan");
  for (const metric of metrics) {
    const { tasks, needs } = definitionOf(metric);
    demand(tasks.includes(task), `${metric.metric} is no metric of a ${task} task`);
    demand(!needs.includes("label") || test.label !== undefined, `${metric.metric} needs a label`);
  }
}

function checkLeaves(test: TestSet, leaves: Leaves, shapes: readonly ResultShape[]): void {
  demand(leaves.byKey.size === test.leaves.length, "two leaves have one name");
  const needed = leavesIn(shapes);
  const missing = needed.find(({ name, kind }) => leaves.find(name)?.kind !== kind);
  if (missing) refuse(`the ${missing.kind} leaf ${JSON.stringify(missing.name)} is missing`);
  demand(needed.length === test.leaves.length, "no result uses one of them");
}

function checkResult(
  { interval, groups }: Result,
  shape: ResultShape,
  path: string,
  eta: Fraction,
  replay: Omit<Replay, "mustBeTight">,
): void {
  const checkInterval = (stated: Interval, quantity: Quantity, at: string, mustBeTight: boolean): void => {
    for (const end of ["lower", "upper"] as const)
      inEvidence(`${at}.${end}`, () => checkDerivation(stated[end], quantity, end, eta, { ...replay, mustBeTight }));
  };
  demand(!interval === !shape.quantity, "it must have an interval just where all its scores were finite");
  demand(groups?.length === shape.groups?.length, "it must have an interval for each group that takes part");
  if (interval) checkInterval(interval, shape.quantity!, `${path}.interval`, hasGoal(shape.metric));
  groups?.forEach((group, index) => {
    checkInterval(group, shape.groups![index]!.quantity, `${path}.groups[${index}]`, false);
  });
}

export function checkResults(test: TestSet, setting: Setting): void {
  const { evidence, delta } = setting;
  const { plan } = evidence;
  const metrics = test.results.map(({ metric }) => metric);
  checkGroupings(test, setting);
  const shapes = inEvidence("test.results", () => {
    checkAsked(metrics, test, setting);
    return asProof(() => shapesOf(metrics, { plan, delta, test }));
  });
  const leaves = new Leaves(test.leaves);
  inEvidence("test.leaves", () => checkLeaves(test, leaves, shapes));
  for (const [index, leaf] of test.leaves.entries())
    inEvidence(`test.leaves[${index}]`, () => checkCounts(leaf, leaves, test, plan));
  inEvidence("test.leaves", () => checkTotals(test, leaves, plan.weight !== undefined));
  const eta = etaOf({ plan, delta, test });
  const replay = { leaves, upperLimits: new UpperLimits(), known: new Map() };
  for (const [index, result] of test.results.entries()) {
    const path = `test.results[${index}]`;
    inEvidence(path, () => checkResult(result, shapes[index]!, path, eta, replay));
  }
}
