/** From a testbed to the new files, with how the model stood before and how it stands after. */
import { type Phrase, phrase, type Watch } from "../../checker/base/index.js";
import { effectiveSize, readingBits } from "../../checker/kernel/index.js";
import { option } from "../options/table.js";
import { bestWeights } from "./best.js";
import { Examples } from "./examples.js";
import { Goal } from "./goal.js";
import { type Report, reportTo, within } from "./progress.js";
import type { Compressed, Standing } from "./result.js";
import { bitsWith, type Counted, count, meanLossOf, type Setup, standingOf } from "./standing.js";
import { allocated, patched } from "./tensors.js";
import type { Testbed, Weights } from "./types.js";

const NONE: Weights = new Map();

async function goalOf(setup: Setup, testbed: Testbed, { score, baseline }: Counted, watch: Watch): Promise<Goal> {
  const blank = new Map(
    testbed.tensors.map((tensor) => [tensor, tensor.counterpart ?? allocated(tensor.encoding, tensor.count)]),
  );
  const fixed = Number((await bitsWith(setup, blank, watch)) + readingBits(setup.reading));
  const loss = meanLossOf(score);
  const draws = Number(effectiveSize(BigInt(score.examples), BigInt(score.copies)));
  return new Goal(draws, fixed + Math.log2(3 / Number(setup.delta)), Math.max(loss, (loss + baseline) / 2));
}

function adviceOn(setup: Setup, testbed: Testbed, after: Standing, isChanged: boolean): Phrase[] {
  const reference =
    setup.reference.length > 0 ? "" : phrase`; or the base or untrained model as ${option("reference")}`;
  const why =
    testbed.tensors.length === 0
      ? "No tensor that can be rounded differs from the reference"
      : "No rounding gave a better guarantee";
  return [
    ...(isChanged ? [] : [`${why}, so the model is as it was.`]),
    ...(after.vacuous
      ? [
          phrase`The guarantee is no better than a constant answer. More examples, fewer trained weights or a test set would help${reference}.`,
        ]
      : []),
  ];
}

export async function compressOn(testbed: Testbed, setup: Setup, watch: Watch): Promise<Compressed> {
  const report = reportTo(watch);
  const watching = (part: Report): Watch => ({
    signal: watch.signal,
    onProgress: ({ done, activity }) => void (activity && part(done, `measuring ${activity}`).catch(() => {})),
  });
  const examples = await Examples.hold(setup.set, setup.task, testbed, within(report, 0, 0.2));
  const original = await count(setup, testbed, examples, NONE, watching(within(report, 0.2, 0.22)));
  await report(0.22, "describing the files");
  const before = standingOf(setup, original, await bitsWith(setup, NONE, watch));
  let [weights, after] = [NONE, before];
  if (testbed.tensors.length > 0) {
    const found = await bestWeights(
      testbed,
      examples,
      await goalOf(setup, testbed, original, watch),
      within(report, 0.23, 0.97),
    );
    await report(0.97, "measuring the new model");
    const counted = await count(setup, testbed, examples, found, watching(within(report, 0.97, 1)));
    const standing = standingOf(setup, counted, await bitsWith(setup, found, watch));
    if (standing.bound < before.bound) [weights, after] = [found, standing];
  }
  watch.onProgress?.({ done: 1, total: 1, activity: "" });
  const { task } = original;
  return {
    examples: original.score.examples,
    ...(task.kind === "regression" ? { lossName: task.loss, scale: task.scale } : { lossName: "zero-one" }),
    delta: setup.delta,
    baseline: original.baseline,
    before,
    after,
    changed: [...weights.keys()].map(({ name }) => name),
    files: setup.files.map((file) => patched(file, weights)),
    notes: [...original.notes, ...testbed.notes(), ...adviceOn(setup, testbed, after, weights.size > 0)],
  };
}
