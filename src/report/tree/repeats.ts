/** Writes equal layers once, with a count. A flat export names no layers, so sequences that repeat are found too. */
import { hull } from "../../program/facts/range.js";
import { type Branch, gather, spanOf, stemOf, sumOf, totalsOf } from "./branch.js";

const LONGEST_BLOCK = 400;

/** Numbers branches, so that those which do the same to the same shapes, and train as many bits, have the same number. */
class Likeness {
  private readonly numbers = new Map<string, number>();
  private readonly known = new Map<Branch, number>();

  of(branch: Branch): number {
    if (!this.known.has(branch)) {
      const { kind, label, action, shape, stored, times, children } = branch;
      const inner = children.map((child) => this.of(child));
      const key = JSON.stringify([kind, stemOf(label), action, shape, stored, times, inner]);
      if (!this.numbers.has(key)) this.numbers.set(key, this.numbers.size);
      this.known.set(branch, this.numbers.get(key)!);
    }
    return this.known.get(branch)!;
  }
}

/** The first of some equal branches, with the totals of all. */
function merged(equals: readonly Branch[]): Branch {
  const first = equals[0]!;
  const children = first.children.map((_, index) => merged(equals.map(({ children }) => children[index]!)));
  return { ...first, ...totalsOf(equals), range: equals.map(({ range }) => range).reduce(hull), children };
}

interface Repeat {
  period: number;
  times: number;
}

/** The repeat from `start` that covers the most. */
function repeatAt(keys: readonly number[], start: number): Repeat {
  let best = { period: 1, times: 1 };
  for (let period = 1; period <= LONGEST_BLOCK && start + 2 * period <= keys.length; period++) {
    let matched = 0;
    while (keys[start + matched] === keys[start + period + matched]) matched++;
    const times = 1 + Math.floor(matched / period);
    if (times > 1 && times * period > best.times * best.period) best = { period, times };
  }
  return best;
}

function folded(run: readonly Branch[], { period, times }: Repeat, likeness: Likeness): Branch {
  const turns = Array.from({ length: times }, (_, turn) => run.slice(turn * period, (turn + 1) * period));
  const equals = period === 1 ? run : turns.map((turn) => gather("block", "", foldRuns(turn, likeness)));
  return { ...merged(equals), label: spanOf(run), times };
}

/** A fold hides names, so it must spare the reader at least this many steps. */
const FEWEST_SPARED = 8;

function foldRuns(siblings: readonly Branch[], likeness: Likeness): Branch[] {
  const keys = siblings.map((sibling) => likeness.of(sibling));
  const result: Branch[] = [];
  for (let start = 0; start < siblings.length; ) {
    const repeat = repeatAt(keys, start);
    const run = siblings.slice(start, start + repeat.period * repeat.times);
    const pays = sumOf(run.slice(repeat.period), ({ steps }) => Math.max(1, steps)) >= FEWEST_SPARED;
    result.push(pays ? folded(run, repeat, likeness) : siblings[start]!);
    start += pays ? run.length : 1;
  }
  return result;
}

export function foldRepeats(branches: readonly Branch[], likeness = new Likeness()): Branch[] {
  const inner = branches.map((branch) =>
    branch.children.length === 0 ? branch : { ...branch, children: foldRepeats(branch.children, likeness) },
  );
  return foldRuns(inner, likeness);
}
