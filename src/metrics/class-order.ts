/** Tells the user when the labels seem to be in another order than the model's scores. */
import { type Phrase, phrase } from "../../checker/base/index.js";
import { grouped } from "../base/wording.js";
import { option } from "../options/table.js";

const MOST_SPELT = 40;

/** kl(p ‖ q), for 0 ≤ p < q < 1. */
export const divergence = (p: number, q: number): number =>
  (p === 0 ? 0 : p * Math.log(p / q)) + (1 - p) * Math.log((1 - p) / (1 - q));

/** An order of the classes that the rows fit better, found greedily, with the rows that it would get right. */
function bestOrder(classes: readonly string[], counts: readonly number[][]): { order: string[]; right: number } {
  const cells = counts.flatMap((row, truth) =>
    row.flatMap((count, answer) => (count > 0 ? [{ truth, answer, count }] : [])),
  );
  const truths = new Map<number, number>();
  const unused = new Set(classes.keys());
  let right = 0;
  for (const { truth, answer, count } of cells.sort((a, b) => b.count - a.count)) {
    if (truths.has(answer) || !unused.delete(truth)) continue;
    truths.set(answer, truth);
    right += count;
  }
  const rest = [...unused];
  return { order: classes.map((_, answer) => classes[truths.get(answer) ?? rest.shift()!]!), right };
}

/**
 * Some order always fits the rows well by luck, and taking it would overfit the test set. So one is suggested only if its
 * upper limit, at 5% shared among all k! orders, still beats both this order and a constant answer.
 */
export function adviceOnOrder(classes: readonly string[], counts: readonly number[][], draws: number): Phrase[] {
  const sizes = counts.map((row) => row.reduce((sum, count) => sum + count, 0));
  const rows = sizes.reduce((sum, size) => sum + size, 0);
  const errors = counts.reduce((left, row, truth) => left - row[truth]!, rows);
  const { order, right } = bestOrder(classes, counts);
  const toBeat = Math.min(errors, rows - Math.max(...sizes)) / rows;
  const price = classes.reduce((nats, _, index) => nats + Math.log(index + 1), Math.log(20));
  const loss = 1 - right / rows;
  if (loss >= toBeat || draws * divergence(loss, toBeat) < price) return [];
  const shown = order.length > MOST_SPELT ? [...order.slice(0, MOST_SPELT), "…"] : order;
  return [
    phrase`Warning: the classes may be in another order. With ${option("classes", shown.join(","))}, only ${grouped(rows - right)} of these rows would be wrong, not ${grouped(errors)}.`,
  ];
}
