/** The derivation of each confidence interval as a tree, from the counts at its leaves to the result. */
import { plural, showCount } from "../../checker/base/index.js";
import {
  type Derivation,
  evidenceOf,
  type Interval,
  type Leaf,
  type RowValue,
  type TestSet,
} from "../../checker/format/index.js";
import { type End, INTERVAL_RULES, Leaves, type Quantity, shapesOf } from "../../checker/kernel/index.js";
import { groupName, nameOf, type Passed, resultName, worstFirst } from "../../checker/verdict/index.js";

export interface Step {
  /** Empty for a line that only gathers or counts steps. */
  rule: string;
  text: string;
  premises: readonly Step[];
}

export interface IntervalTrees {
  /** One for each result that has an interval, as far as there is room. */
  roots: readonly Step[];
  rules: readonly { name: string; statement: string }[];
}

/** Of a step's premises, and of a result's subgroups. */
const MOST_SIBLINGS = 6;
const MOST_LINES = 4000;

const VALUES: Record<RowValue, string> = {
  right: "the answer is right",
  wrong: "the answer is wrong",
  "answer-is": "the answer is the class",
  "answer-is-not": "the answer is not the class",
  "label-is": "the label is the class",
  "label-is-not": "the label is not the class",
  "label-or-answer-is": "the label or the answer is the class",
  "in-top-k": "the label is among the top scores",
  within: "the error is within the limit",
  covered: "the label is covered",
  passed: "the grade is a pass",
  agreed: "the two models agree",
  brier: "the squared error of the probability",
  "absolute-error": "the capped error over the scale",
  "squared-error": "the square of the capped error over the scale",
  grade: "the grade",
  misranked: "a pair is ranked wrongly",
  calibration: "half of 1 plus the calibration error",
};

const WHOSE = {
  champion: "for the champion",
  difference: "as (1 + model's − champion's)/2",
  differs: "for just one of the two models",
  wins: "for the model, of the rows where the two differ",
};

function countsOf(leaf: Leaf): string {
  const short = (decimal: string): number => Number(Number(decimal).toPrecision(5));
  if (leaf.kind === "ranking")
    return `mean ${short(leaf.mean)} over ${showCount(leaf.positives.count)} × ${showCount(leaf.negatives.count)} pairs`;
  if (leaf.kind === "unbounded") return plural(leaf.count, "draw");
  const count = `${showCount(leaf.count)}${leaf.copies === leaf.count ? "" : ", with repeats discounted"}`;
  if (leaf.kind === "rate") return `${showCount(leaf.ones)} of ${count}`;
  if (leaf.kind === "mean") return `mean ${short(leaf.mean)} and variance ${short(leaf.variance)} of ${count}`;
  return `error ${short(leaf.error)} and Brier score ${short(leaf.brier)} of ${count}`;
}

function leafText(leaf: Leaf, { classes, groupings }: TestSet): string {
  const { value, given, class: place, of, weighted, group } = leaf.name;
  const what = [
    VALUES[value],
    of && WHOSE[of],
    given && `where ${VALUES[given]}`,
    place !== undefined && `for the class ${nameOf(classes![place]!)}`,
    weighted && `weighted ${weighted}`,
    group && `in ${groupings[group[0]]!.groups[group[1]]!.values.map(nameOf).join(", ")}`,
  ];
  return `${countsOf(leaf)} (${what.filter(Boolean).join(", ")})`;
}

const aside = (text: string, premises: readonly Step[] = []): Step => ({ rule: "", text, premises });
const others = (count: number, noun: string): Step[] =>
  count > 0 ? [aside(`and ${plural(count, `more ${noun}`)}, which the certificate holds`)] : [];

class Grower {
  readonly rules = new Set<Quantity["rule"]>();
  lines = 0;
  private readonly leaves: Leaves;

  constructor(private readonly test: TestSet) {
    this.leaves = new Leaves(test.leaves);
  }

  ends(interval: Interval, quantity: Quantity): Step[] {
    return (["lower", "upper"] as const).map((end) => this.step(interval[end], quantity, end));
  }

  private step({ bound, premises }: Derivation, quantity: Quantity, end: End): Step {
    const { rule } = quantity;
    this.rules.add(rule);
    this.lines++;
    const limit = bound === null ? `no ${end} limit` : `${end === "lower" ? "≥" : "≤"} ${bound}`;
    if ("name" in quantity)
      return { rule, text: `${limit}, from ${leafText(this.leaves.find(quantity.name)!, this.test)}`, premises: [] };
    if (!("of" in quantity)) return { rule, text: limit, premises: [] };

    const places = premises.map((_, place) => place);
    // The premise that gives the least or the greatest its bound comes first.
    const boundAt = (place: number): number => Number(premises[place]!.bound ?? (end === "upper" ? 1e300 : -1e300));
    if (rule === "least" || rule === "greatest")
      places.sort((a, b) => (rule === "least" ? 1 : -1) * (boundAt(a) - boundAt(b)));
    const shown = places.slice(0, MOST_SIBLINGS).map((place) => {
      const sides = INTERVAL_RULES[rule][end];
      const [side] = sides[place] ?? sides[0]!;
      return this.step(premises[place]!, quantity.of[place]!, side === "outer" ? outerEnd(premises[0]!, end) : side);
    });
    return { rule, text: limit, premises: [...shown, ...others(places.length - shown.length, "premise")] };
  }
}

/** The end of q that the rule `paired` takes, given its first premise. */
function outerEnd({ bound }: Derivation, end: End): End {
  const crossesHalf = end === "upper" ? Number(bound) < 0.5 : Number(bound) > 0.5;
  return crossesHalf ? "lower" : "upper";
}

export function intervalTrees({ statement, summary }: Passed): IntervalTrees | undefined {
  const evidence = evidenceOf(statement);
  const results = summary.test?.results ?? [];
  if (!evidence?.test || results.length === 0) return undefined;
  const { test, plan } = evidence;
  const metrics = test.results.map(({ metric }) => metric);
  const shapes = shapesOf(metrics, { plan, delta: summary.delta, test });
  const grower = new Grower(test);
  const roots = results.flatMap((result, index): Step[] => {
    const { interval, groups: intervals = [] } = test.results[index]!;
    const shape = shapes[index]!;
    if (!interval) return [];
    if (grower.lines > MOST_LINES)
      return [aside(`${resultName(result)}: there is no room here, and the certificate holds it`)];
    const groups = worstFirst(result)
      .slice(0, MOST_SIBLINGS)
      .map((group) => {
        const place = result.groups!.indexOf(group);
        return aside(
          `the subgroup ${groupName(group)}`,
          grower.ends(intervals[place]!, shape.groups![place]!.quantity),
        );
      });
    const rest = others(intervals.length - groups.length, "subgroup");
    return [aside(resultName(result), [...grower.ends(interval, shape.quantity!), ...groups, ...rest])];
  });
  return { roots, rules: [...grower.rules].map((name) => ({ name, statement: INTERVAL_RULES[name].statement })) };
}

export const INTERVALS_METHOD =
  "Each end of each confidence interval follows from its premises by the rule beside it, and the checker replayed every step. " +
  "The leaves are the signer's counts. Bounds are shares, from 0 to 1, until a step scales them.";
