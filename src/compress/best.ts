/** Finds values that give a model a short description and few errors (docs/reference/compress.md). */
import type { Examples } from "./examples.js";
import type { Goal } from "./goal.js";
import { fitHead } from "./head/fit.js";
import { weighUnits } from "./importance.js";
import { headRows, logitsOf, partsOf } from "./parts.js";
import { type Report, within } from "./progress.js";
import { weightsOf } from "./rounding/rows.js";
import { Search } from "./search.js";
import { Trials } from "./trials.js";
import type { Testbed, Weights } from "./types.js";

export async function bestWeights(testbed: Testbed, examples: Examples, goal: Goal, report: Report): Promise<Weights> {
  const parts = await partsOf(testbed, examples, within(report, 0, 0.03));
  const { head, layers, loose } = parts;
  const trials = new Trials(testbed, examples, parts, goal);
  const orders = await weighUnits(testbed, examples, parts, within(report, 0.03, 0.08));
  const searched = layers.length + loose.length === 0 ? 0.08 : head ? 0.75 : 1;
  const { weights, bits } = await new Search(trials, orders, within(report, 0.08, searched)).run();
  if (!head) return weights;
  const logits = await trials.refitted(
    await logitsOf(testbed, examples, head, weights, examples.first(headRows(head))),
  );
  const otherBits = bits.reduce((sum, each) => sum + each, 0);
  const { multiples, step } = await fitHead(logits, { goal, otherBits }, within(report, searched, 1));
  return new Map([...weights, ...weightsOf(head, multiples, step)]);
}
