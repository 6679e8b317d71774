/** Leaves must agree with each other, and with all else that the test set says of the same rows. */
import type { Draws, Leaf, LeafName, RowEvent, Score, TestSet } from "../../format/types.js";
import { demand, sumOf, TOLERANCE } from "../evidence/sample.js";
import { parseInteger } from "../exact.js";
import { scopeOf } from "./counts.js";
import { type Leaves, leafKey } from "./quantity.js";
import { groupingKey } from "./shape.js";

/** Rows, and the sums of their values and of those values' squares. A rate's sums are exact below 2^53. */
interface Total {
  count: number;
  sum: number;
  squares: number;
}

function totalOf(leaf: Leaf | undefined): Total | undefined {
  if (leaf?.kind === "rate") return { count: Number(leaf.count), sum: Number(leaf.ones), squares: Number(leaf.ones) };
  if (leaf?.kind !== "mean") return undefined;
  const count = Number(leaf.count);
  const mean = Number(leaf.mean);
  return { count, sum: count * mean, squares: count * (Number(leaf.variance) + mean * mean) };
}

/** The cells of one class against the rest in which an event holds: true and false positives, false and true negatives. */
const CELLS: Partial<Record<RowEvent, readonly number[]>> = {
  "answer-is": [0, 1],
  "answer-is-not": [2, 3],
  "label-is": [0, 2],
  "label-is-not": [1, 3],
  "label-or-answer-is": [0, 1, 2],
  // Only ever given that the label or the answer is the class.
  right: [0],
};

/** What a score says of its rows' `right` or `wrong`. */
function fromScore(
  { value, given, of, weighted }: LeafName,
  score: Score | undefined,
): Omit<Total, "squares"> | undefined {
  if (score?.errors === undefined || given || of || weighted || (value !== "right" && value !== "wrong"))
    return undefined;
  const count = Number(score.units ?? score.examples);
  const wrong = score.units ? count * Number(score.loss) : Number(score.errors);
  return { count, sum: value === "wrong" ? wrong : count - wrong };
}

class Totals {
  private readonly cells: number[][];
  private readonly parts: ReadonlyMap<string, Score>;

  constructor(private readonly test: TestSet) {
    const { confusion, errors, units, notFinite, examples, parts } = test;
    const counts = confusion && errors !== undefined && !units && !notFinite ? confusion.counts : [];
    this.cells = counts.map((row, place) => {
      const hits = Number(row[place]);
      const answered = Number(sumOf(counts.map((other) => other[place]!)));
      const labelled = Number(sumOf(row));
      return [hits, answered - hits, labelled - hits, Number(examples) - answered - labelled + hits];
    });
    this.parts = new Map(parts.map((part) => [groupingKey([part.by]) + JSON.stringify([part.value]), part]));
  }

  /** The part with the same rows as a group. */
  partOf(grouping: number, group: number): Score | undefined {
    const { by, groups } = this.test.groupings[grouping]!;
    return this.parts.get(groupingKey(by) + JSON.stringify(groups[group]!.values));
  }

  /** What the errors, the parts or the confusion matrix give for a leaf. */
  implied(name: LeafName): Omit<Total, "squares"> | undefined {
    if (name.group) return fromScore(name, this.partOf(...name.group));
    const cells = this.cells[name.class ?? -1];
    const counted = CELLS[name.value as RowEvent];
    if (!cells || !counted || name.of || name.weighted) return fromScore(name, this.test);
    const given = CELLS[name.given!] ?? [0, 1, 2, 3];
    const rowsIn = (places: readonly number[]): number => places.reduce((sum, place) => sum + cells[place]!, 0);
    return { count: rowsIn(given), sum: rowsIn(given.filter((place) => counted.includes(place))) };
  }
}

const slackOf = (leaf: Leaf, count: number): number => (leaf.kind === "rate" ? 0 : TOLERANCE * count);

/** Each sample of a leaf, by the condition that picks its rows. */
function samplesOf(leaf: Leaf): [LeafName, Draws][] {
  const { given, group, of } = leaf.name;
  const condition = (event: RowEvent | undefined): LeafName => ({
    value: "right",
    given: event,
    class: event && leaf.name.class,
    of: of === "champion" && event?.includes("answer") ? of : undefined,
    group,
  });
  if (leaf.kind === "ranking")
    return [
      [condition("label-is"), leaf.positives],
      [condition("label-is-not"), leaf.negatives],
    ];
  return leaf.kind === "unbounded" || of === "wins" ? [] : [[condition(given), leaf]];
}

/** Leaves over the same rows count the same draws, and those over opposite rows count all of them. */
function checkConditions(test: TestSet): void {
  const samples = test.leaves.flatMap(samplesOf);
  const byCondition = new Map(samples.map(([condition, draws]) => [leafKey(condition), draws]));
  for (const [condition, { count, copies }] of samples) {
    const same = byCondition.get(leafKey(condition))!;
    demand(same.count === count && same.copies === copies, "two leaves over the same rows count different draws");
    const opposite = byCondition.get(leafKey({ ...condition, given: `${condition.given}-not` as RowEvent }));
    const addsUp = !opposite || !!test.units || sumOf([count, opposite.count]) === scopeOf(condition, test).rows;
    demand(addsUp, "two leaves over opposite rows don't add up to all of them");
  }
}

/** What the groups leave of the whole must fit in the rows that they leave out. */
function checkGroupsOf(family: readonly Leaf[], leaves: Leaves, totals: Totals, test: TestSet): void {
  const name = { ...family[0]!.name, group: undefined };
  const wholeLeaf = leaves.find(name);
  const implied = totals.implied(name);
  const whole = totalOf(wholeLeaf) ?? (implied && { ...implied, squares: implied.sum });
  if (!whole) return;
  const rest = (field: keyof Total): number =>
    family.reduce((left, leaf) => left - totalOf(leaf)![field], whole[field]);
  const leftOut = family.reduce((rows, leaf) => rows - Number(scopeOf(leaf.name, test).rows), Number(test.examples));
  const slack = slackOf(family[0]!, whole.count);
  const rising = [0, rest("squares"), rest("sum"), rest("count"), leftOut];
  demand(
    rising.every((value, place) => place === 0 || rising[place - 1]! <= value + slack),
    "a leaf's groups don't add up to the whole",
  );
  if (!wholeLeaf) return;
  const copies = parseInteger((wholeLeaf as Draws).copies) - sumOf(family.map((leaf) => (leaf as Draws).copies));
  demand(rest("count") === 0 ? copies === 0n : copies >= rest("count"), "the copies of a leaf's groups don't add up");
}

/** With no units or weights, a regression's measured errors are stated twice. */
function checkResiduals(leaf: Leaf, { residuals, units }: TestSet, isWeighted: boolean): void {
  const stated = leaf.kind === "unbounded" ? leaf : leaf.kind === "mean" ? leaf.uncapped : undefined;
  if (!stated || !residuals || units || isWeighted || leaf.name.of || leaf.name.group) return;
  const expected = leaf.name.value === "absolute-error" ? Number(residuals.mae) : Number(residuals.rmse) ** 2;
  const agrees = Math.abs(Number(stated.measured) - expected) <= 1e-4 * expected + 1e-12;
  demand(
    agrees && (!("over" in stated) || stated.over === residuals.over),
    "a leaf's errors are not the set's residuals",
  );
}

export function checkTotals(test: TestSet, leaves: Leaves, isWeighted: boolean): void {
  const totals = new Totals(test);
  checkConditions(test);
  for (const [grouping, { groups }] of test.groupings.entries()) {
    for (const [group, { rows, units }] of groups.entries()) {
      const part = totals.partOf(grouping, group);
      demand(!part || (part.examples === rows && part.units === units), "a group and its part differ in size");
    }
  }
  const families = new Map<string, Leaf[]>();
  for (const leaf of test.leaves) {
    checkResiduals(leaf, test, isWeighted);
    const total = totalOf(leaf);
    if (!total) continue;
    const { count, sum } = totals.implied(leaf.name) ?? total;
    const agrees = count === total.count && Math.abs(sum - total.sum) <= slackOf(leaf, count);
    demand(agrees, `a leaf of "${leaf.name.value}" doesn't agree with the errors or the confusion matrix`);
    // A unit may have rows in several groups, so means over units don't add up.
    if (!leaf.name.group || test.units) continue;
    const key = leafKey({ ...leaf.name, group: [leaf.name.group[0], 0] });
    if (!families.has(key)) families.set(key, []);
    families.get(key)!.push(leaf);
  }
  for (const family of families.values()) checkGroupsOf(family, leaves, totals, test);
}
