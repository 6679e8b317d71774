import { refuse } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import type { Objective } from "../booster.js";
import { damaged } from "../forest.js";

/** `link` takes the stored base score, which is on the prediction's scale, to a margin. */
export type LinkedObjective = Objective & { link(score: number): number };

const identity = (score: number): number => score;
const LEAST_PROBABILITY = Math.fround(1e-6);

/** In float32, as XGBoost does it. A constant label gives a score of 0 or 1, which it clamps. */
function logit(score: number): number {
  if (!(score >= 0 && score <= 1)) return NaN;
  const clamped = Math.min(Math.max(score, LEAST_PROBABILITY), Math.fround(1 - LEAST_PROBABILITY));
  return 0 - Math.log(Math.fround(Math.fround(1 / clamped) - 1));
}

const KINDS: readonly (readonly [RegExp, Omit<LinkedObjective, "name">])[] = [
  [/^binary:logistic$/, { task: "binary", link: logit }],
  [/^binary:(logitraw|hinge)$/, { task: "binary", link: identity }],
  [/^multi:(softmax|softprob)$/, { task: "multiclass", link: identity }],
  [/^reg:(linear|(squared|squaredlog|pseudohuber|absolute|quantile)error)$/, { task: "regression", link: identity }],
  [/^reg:logistic$/, { task: "regression", link: logit, isIndirect: true }],
  [
    /^(count:poisson|reg:(gamma|tweedie)|survival:(cox|aft))$/,
    { task: "regression", link: Math.log, isIndirect: true },
  ],
  [/^rank:(pairwise|ndcg|map)$/, { task: "regression", link: identity, isIndirect: true }],
];

export function objectiveOf(name: string, at: string): LinkedObjective {
  const kind = KINDS.find(([pattern]) => pattern.test(name));
  if (kind) return { name, ...kind[1] };
  const message = `${quoted(at)} has the objective ${quoted(name)}, whose base score can't be turned into a margin. Convert the model to ONNX.`;
  return refuse("unsupported", message, "learner.objective.name");
}

/** The base score is one number, or since XGBoost 3.1 a bracketed list with one for each output. */
export function baseMargins(text: string, outputs: number, { name, link }: LinkedObjective, at: string): number[] {
  const words = text.replace(/^\s*\[(.*)\]\s*$/s, "$1").split(",");
  const margins = words.map((word) =>
    Math.fround(link(/^\s*-?[\d.][\d.e+-]*\s*$/i.test(word) ? Math.fround(Number(word)) : NaN)),
  );
  if ((margins.length === 1 || margins.length === outputs) && margins.every(Number.isFinite)) return margins;
  return damaged(at, `base_score ${quoted(text.slice(0, 60))} doesn't suit ${name} with ${outputs} outputs`);
}
