/** Whether some rows could give a leaf's counts. The signer attests them, so this only catches what is impossible. */
import type { Draws, Leaf, LeafName, Plan, TestSet } from "../../format/types.js";
import { checkCopies, checkMoments, demand, sumOf, TOLERANCE } from "../evidence/sample.js";
import { parseInteger } from "../exact.js";
import type { Leaves } from "./quantity.js";

type MeanLeaf = Extract<Leaf, { kind: "mean" }>;

/** The rows and the draws of the whole set, or of the leaf's group. */
export function scopeOf({ group }: LeafName, test: TestSet): { rows: bigint; draws: bigint } {
  const { rows, units } = group
    ? test.groupings[group[0]]!.groups[group[1]]!
    : { rows: test.examples, units: test.units };
  return { rows: parseInteger(rows), draws: parseInteger(units ?? rows) };
}

/** `isAll` says that no condition picks among the draws. */
function checkDraws(samples: readonly Draws[], isAll: boolean, name: LeafName, test: TestSet): void {
  const count = sumOf(samples.map((sample) => sample.count));
  const { draws } = scopeOf(name, test);
  demand(isAll ? count === draws : count <= draws, `it has ${count} draws, and there are ${draws}`);
  for (const sample of samples) checkCopies(sample.count, sample.copies, test);
  const copies = sumOf(samples.map((sample) => sample.copies));
  demand(
    !isAll || !!name.group || !!test.units || copies === parseInteger(test.copies),
    "its copies are not the set's",
  );
}

/** Capping lowers a mean error, and does so only if some error is above the scale. */
function checkUncapped(leaf: MeanLeaf, total: number, test: TestSet, { scale }: Plan): void {
  const { value, of, weighted } = leaf.name;
  if (weighted === "complement") return;
  const power = { "absolute-error": 1, "squared-error": 2 }[value as string];
  demand(!power === !leaf.uncapped, 'just the errors of a regression must state "uncapped"');
  if (!leaf.uncapped) return;
  const { measured, over, championOver } = leaf.uncapped;
  demand((of === "difference") === (championOver !== undefined), 'just a difference must state "championOver"');
  const { rows } = scopeOf(leaf.name, test);
  demand(
    [over, championOver ?? "0"].every((count) => parseInteger(count) <= rows),
    "too many errors are above the scale",
  );
  const capped = of === "difference" ? 2 * Number(leaf.mean) - total : Number(leaf.mean);
  const excess = (Number(measured) / Number(scale) ** power!) * total - capped;
  const isPossible = (over !== "0" || excess <= TOLERANCE) && ((championOver ?? "0") !== "0" || excess >= -TOLERANCE);
  demand(isPossible && Number.isFinite(excess), "its measured error doesn't fit its capped mean");
}

export function checkCounts(leaf: Leaf, leaves: Leaves, test: TestSet, plan: Plan): void {
  const { name } = leaf;
  const isAll = !name.given && name.of !== "wins";
  switch (leaf.kind) {
    case "unbounded": {
      const isPossible =
        Number.isFinite(Number(leaf.measured)) && (name.of === "difference" || Number(leaf.measured) >= 0);
      demand(isPossible, "no errors have that mean");
      demand(parseInteger(leaf.count) === scopeOf(name, test).draws, "it must count all the draws");
      break;
    }
    case "ranking": {
      checkDraws([leaf.positives, leaf.negatives], true, name, test);
      const [mean, squares, products] = [leaf.mean, leaf.squares, leaf.products].map(Number) as [
        number,
        number,
        number,
      ];
      const isPossible =
        mean * mean <= squares + TOLERANCE && squares <= mean + TOLERANCE && products <= squares + TOLERANCE;
      demand(isPossible && mean <= 1 && products >= -1, "no pairs have those moments");
      break;
    }
    case "calibration":
      checkDraws([leaf], true, name, test);
      demand(Number(leaf.brier) <= 1, "the Brier score is above 1");
      demand(Number(leaf.error) ** 2 <= Number(leaf.brier) + TOLERANCE, "the error is above the Brier score's root");
      break;
    case "rate": {
      checkDraws([leaf], isAll, name, test);
      demand(parseInteger(leaf.ones) <= parseInteger(leaf.count), "it has more ones than rows");
      const differs = name.of === "wins" && (leaves.find({ ...name, of: "differs" }) as typeof leaf);
      demand(!differs || differs.ones === leaf.count, "it must count the rows on which the two models differ");
      break;
    }
    case "mean": {
      checkDraws([leaf], isAll, name, test);
      checkMoments(leaf.mean, leaf.variance);
      const other = name.weighted === "value" && (leaves.find({ ...name, weighted: "complement" }) as MeanLeaf);
      const meanWeight = other ? Number(leaf.mean) + Number(other.mean) : 1;
      demand(meanWeight <= 1 + TOLERANCE, "its weights are above their maximum");
      checkUncapped(leaf, meanWeight, test, plan);
      break;
    }
  }
}
