/** What the signer attests, as the list of leaves that proofs/Counts.v gives a meaning. */
import type { Draws, Leaf, LeafName, Score, TestSet } from "../../../../checker/format/index.js";
import { decimal, list, natural, optional, whole, word } from "./terms.js";

type Options = Pick<LeafName, "k" | "absolute" | "relative" | "grade">;

/** A grade's name is text, so each setting of a metric's options stands as a number. No options is 0. */
export type OptionNumbers = (options: Options) => number;

export function optionNumbers(): OptionNumbers {
  const numbers = new Map<string, number>([["{}", 0]]);
  return ({ k, absolute, relative, grade }) => {
    const key = JSON.stringify({ k, absolute, relative, grade });
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return numbers.get(key)!;
  };
}

export const groupAt = (grouping: number, group: number): string => `(Group ${whole(grouping)} ${whole(group)})`;

const nameOf = (name: LeafName, numberOf: OptionNumbers): string =>
  [
    "Name",
    word("Value", name.value),
    optional(name.given, (given) => word("Value", given)),
    optional(name.class, natural),
    numberOf(name),
    word("Whose", name.of ?? "model"),
    word("Weighted", name.weighted ?? "no"),
    name.group ? groupAt(name.group[0], name.group[1]) : "All",
  ].join(" ");

const drawsOf = ({ count, copies }: Draws): string => `${whole(count)} ${whole(copies)}`;
const decimals = (...values: string[]): string => values.map(decimal).join(" ");

/** An error with no scale has no bound, and so nothing rests on its figures. */
function countsOf(leaf: Leaf): string | undefined {
  switch (leaf.kind) {
    case "rate":
      return `RateCounts ${drawsOf(leaf)} ${whole(leaf.ones)}`;
    case "mean": {
      const { over = "0", championOver = "0" } = leaf.uncapped ?? {};
      return `MeanCounts ${drawsOf(leaf)} ${decimals(leaf.mean, leaf.variance)} ${whole(over)} ${whole(championOver)}`;
    }
    case "ranking": {
      const moments = decimals(leaf.mean, leaf.squares, leaf.products);
      return `RankingCounts ${drawsOf(leaf.positives)} ${drawsOf(leaf.negatives)} ${moments}`;
    }
    case "calibration":
      return `CalibrationCounts ${drawsOf(leaf)} ${decimals(leaf.error, leaf.brier)}`;
    case "unbounded":
      return undefined;
  }
}

/** Which rule bounds a loss, and from what. A mean with no variance is version 2's. */
export function lossOf({ examples, copies, units, errors, loss, variance }: Score): { kind: string; counts: string } {
  const draws = drawsOf({ count: units ?? examples, copies: units ?? copies });
  if (loss === undefined) return { kind: "RateLeaf", counts: `ErrorsAtMost ${draws} ${whole(errors ?? "")}` };
  if (variance === undefined)
    return { kind: "HoeffdingLeaf", counts: `LossAtMost ${whole(examples)} ${decimal(loss)}` };
  return { kind: "MeanLeaf", counts: `MomentsAtMost ${draws} ${decimals(loss, variance)}` };
}

export function attestedIn(test: TestSet, numberOf: OptionNumbers): string {
  const loss = test.bound === undefined ? [] : [`(loss_name All, ${lossOf(test).counts})`];
  const parts = test.parts.map((part, place) => `(loss_name (Part ${place}), ${lossOf(part).counts})`);
  const leaves = test.leaves.flatMap((leaf) => {
    const counts = countsOf(leaf);
    return counts === undefined ? [] : [`(${nameOf(leaf.name, numberOf)},\n  ${counts})`];
  });
  return list([...loss, ...parts, ...leaves]);
}
