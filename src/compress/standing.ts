/** Measures and describes a model as `certify` does, without running again what is held. */
import type { Phrase, Watch } from "../../checker/base/index.js";
import type { Analysis } from "../../checker/kernel/index.js";
import type { Source } from "../base/source.js";
import { describe } from "../claims/describe/index.js";
import { type Confidence, leastBound, scoreOf } from "../claims/guarantees.js";
import { type Measurement, measure } from "../measure/measure.js";
import type { DataPlan } from "../measure/plan.js";
import type { Judging } from "../measure/task.js";
import { relativeDifference } from "../runtime/rows.js";
import type { Examples } from "./examples.js";
import type { Standing } from "./result.js";
import { patched } from "./tensors.js";
import type { Testbed, Weights } from "./types.js";

export interface Setup extends Confidence {
  plan: DataPlan;
  judging: Judging;
  /** All the subjects. */
  files: readonly Source[];
  reference: readonly Source[];
  /** Absent for a model that can't be proved. */
  analysis?: Analysis;
}

export type Counted = Pick<Measurement, "examples" | "total" | "task" | "baseline" | "notes">;

/** Half of the margin that a signer leaves. */
const SAME_RESULT = 5e-5;

/** From what is held, if that is every row and the whole changed model agrees with it on the first. Else it is all run again. */
export async function count(
  { plan, judging }: Setup,
  testbed: Testbed,
  examples: Examples,
  weights: Weights,
  watch: Watch,
): Promise<Counted> {
  const { chunks, rows } = examples.first();
  let scores = examples.isComplete ? examples.scores : undefined;
  if (scores && weights.size > 0) scores = (await testbed.score(weights, chunks)) as Float32Array;
  if (!scores || weights.size > 0) {
    const session = await testbed.whole(weights);
    try {
      const { values } = await session.score(examples.opening, chunks[0]!.rows.length);
      if (!scores || relativeDifference(values, scores.subarray(0, values.length)) > SAME_RESULT)
        return await measure({ ...plan, run: { ...plan.run!, session } }, judging, watch);
    } finally {
      await session.close();
    }
  }
  const notes: Phrase[] = [...examples.notes];
  const judge = examples.judge(notes);
  const total = examples.losses(scores, judge).reduce((sum, loss) => sum + loss, 0);
  const { baseline, notes: judged } = judge.finish();
  return { examples: rows, total, task: judge.task, baseline, notes: [...notes, ...judged] };
}

export async function bitsWith({ files, reference }: Setup, weights: Weights, { signal }: Watch): Promise<bigint> {
  return BigInt(
    (
      await describe(
        files.map((file) => patched(file, weights)),
        reference,
        { signal },
      )
    ).bits,
  );
}

export function standingOf(setup: Setup, counted: Counted, bits: bigint): Standing {
  const [score, { analysis }] = [scoreOf(counted, counted), setup];
  const described = Number(leastBound(setup, (guarantees, bound) => guarantees.described(score, bound, bits)));
  const stored = analysis
    ? Number(leastBound(setup, (guarantees, bound) => guarantees.stored(score, bound, analysis)))
    : null;
  const bound = Math.min(described, stored ?? 1);
  return {
    errors: score.errors ?? null,
    loss: Number(score.loss ?? counted.total / counted.examples),
    describedBits: String(bits),
    bound,
    routes: { stored, described },
    vacuous: bound >= counted.baseline,
  };
}
