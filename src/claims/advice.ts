/** What would help, where the training data alone guarantees nothing. */
import { type Phrase, phrase } from "../../checker/base/index.js";
import type { TrainingSet } from "../../checker/format/index.js";
import { type Analysis, readingBits } from "../../checker/kernel/index.js";
import { grouped } from "../base/wording.js";
import { divergence } from "../metrics/class-order.js";
import { option } from "../options/table.js";
import type { Confidence } from "./guarantees.js";
import { statedBound } from "./routes.js";

export function adviceOnTraining(
  train: TrainingSet,
  { delta, reading }: Confidence,
  analysis: Analysis | undefined,
  isBooster: boolean,
): Phrase[] {
  const { examples, errors, description } = train;
  const baseline = Number(train.baseline);
  if (statedBound(train) < baseline) return [];
  const loss = errors === undefined ? Number(train.loss) : Number(errors) / Number(examples);
  const vacuous = "No route from the training data says anything";
  if (loss >= baseline) return [`${vacuous}, as the model does no better than a constant answer even on these rows.`];
  const bits = Math.min(Number(description!.bits), Number(analysis?.bits ?? Infinity)) + Number(readingBits(reading));
  const perExample = divergence(loss, Math.min(baseline, 1 - 1e-9));
  const confidence = Math.log(3 / Number(delta));
  const needed = BigInt(Math.ceil(Number(((bits * Math.LN2 + confidence) / perExample).toPrecision(2))));
  const room = Math.floor((Number(examples) * perExample - confidence) / Math.LN2);
  const reference =
    description!.reference.length > 0 ? "" : phrase`the base or untrained model as ${option("reference")}, and `;
  const means = isBooster ? "fewer trees and leaves" : phrase`${reference}\`tamecert compress\``;
  const shorter =
    room > 0 ? phrase` Or bring the model from ${grouped(bits)} bits to under ${grouped(room)}, with ${means}.` : "";
  return [
    phrase`${vacuous}. A test set would (${option("test")}). At the same training loss, it would take about ${grouped(needed)} examples to beat a constant answer.${shorter}`,
  ];
}
