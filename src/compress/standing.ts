/** Measures and describes a model as `certify` does, without running again what is held. */
import type { Phrase, Watch } from "../../checker/base/index.js";
import type { Plan, Score } from "../../checker/format/index.js";
import type { Analysis } from "../../checker/kernel/index.js";
import type { Source } from "../base/source.js";
import { describe } from "../claims/describe/index.js";
import { type Confidence, leastBound } from "../claims/guarantees.js";
import { notesOn } from "../claims/sample.js";
import { routesThatApply, trainingSampleOf } from "../claims/training-set.js";
import type { ExampleSet } from "../measure/example-set.js";
import { measure } from "../measure/measure.js";
import type { TaskSetup } from "../measure/task.js";
import { isZeroOne, type ScoredTask } from "../measure/task-rules.js";
import { withMargin } from "../metrics/loss.js";
import { relativeDifference } from "../runtime/rows.js";
import type { Session } from "../runtime/types.js";
import type { Examples } from "./examples.js";
import type { Standing } from "./result.js";
import { patched } from "./tensors.js";
import type { Testbed, Weights } from "./types.js";

export interface Setup extends Confidence {
  set: ExampleSet;
  plan: Plan;
  task: TaskSetup;
  /** All the subjects. */
  files: readonly Source[];
  reference: readonly Source[];
  /** Absent for a model that can't be proved. */
  analysis?: Analysis;
}

export interface Counted {
  /** With the signer's margin. */
  score: Score;
  task: ScoredTask;
  baseline: number;
  /** Whether the route that counts the program's parameters holds. */
  allowsStored: boolean;
  notes: Phrase[];
}

export const meanLossOf = ({ examples, errors, loss }: Score): number =>
  Number(loss ?? Number(errors) / Number(examples));

async function countAll({ set, plan, task }: Setup, session: Session, watch: Watch): Promise<Counted> {
  const changed = { ...set, model: { ...set.model, run: { ...set.model.run!, session } } };
  const measured = await measure(changed, { plan, metrics: [], setup: task }, watch);
  const score = trainingSampleOf(measured, { data: [] });
  const allowsStored = routesThatApply(measured, false).stored;
  return {
    score,
    task: measured.model.rules!.task,
    baseline: Number(score.baseline),
    allowsStored,
    notes: notesOn(measured),
  };
}

/** Half of the margin that a signer leaves. */
const SAME_RESULT = 5e-5;

/** From what is held, if that is every row and the whole changed model agrees with it on the first. Else it is all run again. */
export async function count(
  setup: Setup,
  testbed: Testbed,
  examples: Examples,
  weights: Weights,
  watch: Watch,
): Promise<Counted> {
  const { chunks, rows } = examples.first();
  // What is held are scores, which don't tell what a label output answers, or which rows share a unit.
  const { model, unit, identifiers } = setup.set;
  const suffices = examples.isComplete && !model.runner!.labelOutput && unit === undefined && identifiers.length === 0;
  let scores = suffices ? examples.scores : undefined;
  if (scores && weights.size > 0) scores = (await testbed.score(weights, chunks)) as Float32Array;
  if (!scores || weights.size > 0) {
    const session = await testbed.whole(weights);
    try {
      const { values } = await session.score(examples.opening, chunks[0]!.rows.length);
      if (!scores || relativeDifference(values, scores.subarray(0, values.length)) > SAME_RESULT)
        return await countAll(setup, session, watch);
    } finally {
      await session.close();
    }
  }
  const notes: Phrase[] = [...examples.notes];
  const rules = examples.rules(notes);
  const total = examples.losses(scores, rules).reduce((sum, loss) => sum + loss, 0);
  const loss = isZeroOne(rules.task) ? { errors: String(total) } : { loss: String(total / rows) };
  const score = withMargin({ examples: String(rows), copies: String(examples.copies), ...loss });
  return { score, task: rules.task, baseline: rules.totals().baseline!, allowsStored: true, notes };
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
  const { score } = counted;
  const { analysis } = setup;
  const described = Number(leastBound(setup, (guarantees, bound) => guarantees.described(score, bound, bits)));
  const stored =
    analysis && counted.allowsStored
      ? Number(leastBound(setup, (guarantees, bound) => guarantees.stored(score, bound, analysis)))
      : null;
  const bound = Math.min(described, stored ?? 1);
  return {
    errors: score.errors ?? null,
    loss: meanLossOf(score),
    describedBits: String(bits),
    bound,
    routes: { stored, described },
    vacuous: bound >= counted.baseline,
  };
}
