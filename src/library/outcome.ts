/** Results as the library and `--json` give them. A goal that isn't met is a failure that still carries its results. */
import { type Failure, type Spelling, spell, worded } from "../../checker/base/index.js";
import { type TestSummary, unmetGoals } from "../../checker/verdict/index.js";
import type { Evaluated } from "../pipeline/evaluate.js";
import type { Evaluation, UnmetEvaluation } from "./types.js";

export function failureOf(test: TestSummary | undefined, spelling: Spelling): Failure | undefined {
  const errors = test ? unmetGoals(test) : [];
  return errors.length > 0 ? worded({ ok: false, errors }, spelling) : undefined;
}

export function evaluationOf(
  { test, loss: lossName, notes, ...rest }: Evaluated,
  spelling: Spelling,
): Evaluation | UnmetEvaluation {
  const { checked: _, data, predictions, champion, results = [], ...figures } = test;
  const named = (files: TestSummary["data"]): { name: string }[] => files.map(({ name }) => ({ name }));
  const evaluation: Evaluation = {
    ok: true,
    ...rest,
    lossName,
    ...figures,
    results,
    data: named(data),
    ...(predictions && { predictions: { ...predictions, data: named(predictions.data) } }),
    ...(champion && {
      champion: { files: named(champion.files), answer: champion.answer, cautions: champion.cautions },
    }),
    notes: notes.map((note) => spell(note, spelling)),
  };
  const failure = failureOf(test, spelling);
  return failure ? { ...evaluation, errorCount: evaluation.errors, ...failure } : evaluation;
}
