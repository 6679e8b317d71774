/** The sentences that open every verdict and report: the guarantee, or that there is none, and what would give one. */
import { plural } from "../base/numbers.js";
import type { Spelling } from "../base/phrase.js";
import { option } from "../options/table.js";
import type { AnySummary, SampleSummary, Summary, TestSummary, TrainSummary } from "../verdict/types.js";
import { capacityLead } from "./capacity-lead.js";
import { clipped } from "./rows.js";
import { showAtMost, showConfidence, showShare, showShareBound } from "./shares.js";

type Named = { data: readonly { name: string }[] };
/** A set of rows as it is worded. An evaluation, which hashes nothing, has no more than this. */
export type Worded<S extends SampleSummary> = Omit<S, "data" | "predictions" | "checked"> &
  Named & { predictions?: Named & { rerun: string } };

/** What it takes to word a loss. */
export type Judged = Pick<AnySummary, "loss" | "scale" | "delta">;

export const showLoss = ({ loss }: Judged, value: number): string =>
  loss === "zero-one" ? showShare(value) : String(Number(value.toPrecision(3)));
export const showBound = ({ loss }: Judged, value: number): string =>
  loss === "zero-one" ? showShareBound(value) : showAtMost(value);

export function dataName({ data }: Named): string {
  return data.length === 1 ? clipped(data[0]!.name) : `its ${plural(data.length, "data file")}`;
}

/** The mean of min(1, (e/s)²) is at most b just when the root mean square of min(s, |e|) is at most s·√b. */
function inLabelUnits({ loss, scale }: Judged, bound: number): string {
  const capped = `in the label's units, counting any error above ${scale} as ${scale}`;
  if (loss === "absolute") return `: a mean absolute error of at most ${showAtMost(Number(scale) * bound)} ${capped}`;
  return loss === "squared"
    ? `: a root-mean-square error of at most ${showAtMost(Number(scale) * Math.sqrt(bound))} ${capped}`
    : "";
}

function promise(judged: Judged, sample: Worded<SampleSummary>): string {
  const [bound, cases] = [showBound(judged, sample.bound), `cases like those in ${dataName(sample)}`];
  const claim =
    judged.loss === "zero-one"
      ? `is wrong on at most ${bound} of ${cases}`
      : `has a mean ${clipped(judged.loss)} loss of at most ${bound} on ${cases}${inLabelUnits(judged, sample.bound)}`;
  return `${showConfidence(judged.delta)} confidence, this model ${claim}.`;
}

function baseline(judged: Judged, sample: Worded<SampleSummary>): string {
  const shown = showLoss(judged, sample.baseline);
  return judged.loss === "zero-one"
    ? `Always giving the commonest answer is wrong on ${shown}`
    : `The best constant answer has ${shown}`;
}

const VACUOUS = "is vacuous: it is no better than a constant answer";

const didNoBetter = ({ loss }: Judged): string =>
  `The model itself did no better on these examples${loss === "zero-one" ? "" : ", at this scale"}.`;

export function testLead(judged: Judged, test: Worded<TestSummary>): string {
  if (!test.vacuous) return `With ${promise(judged, test)} ${baseline(judged, test)}.`;
  const help = test.loss < test.baseline ? "More test examples would tighten it." : didNoBetter(judged);
  return `The guarantee from the test set ${VACUOUS}. With ${promise(judged, test)} ${baseline(judged, test)}. ${help}`;
}

function trainingLead(summary: AnySummary, train: TrainSummary, spelling: Spelling): string {
  if (!train.vacuous)
    return `From its training data alone, and with ${promise(summary, train)} ${baseline(summary, train)}.`;
  const bound = `The guarantee from the training data ${VACUOUS}. It allows ${summary.loss === "zero-one" ? "an error rate" : "a mean loss"} of ${showBound(summary, train.bound)}. ${baseline(summary, train)}.`;
  if (train.loss >= train.baseline) return `${bound} ${didNoBetter(summary)}`;
  const isUnchecked = train.describedBits !== null && !summary.checked.description;
  const files = [option("model"), ...(train.reference.length > 0 ? [option("reference")] : [])]
    .map(spelling)
    .join(" and ");
  const help = isUnchecked
    ? `Its description of the files was not checked, and may give a better one. That needs ${files}.`
    : `A test set may give a useful one, and so might more examples or a smaller model: fewer trees, or for a network ${train.reference.length > 0 ? "" : "a reference and "}\`tamecert compress\`.`;
  return summary.test && !isUnchecked ? bound : `${bound} ${help}`;
}

const UNPROVED =
  "Definability was not shown: this certificate holds evidence alone, and proves nothing about the architecture.";

/** A paragraph for each guarantee. `vacuous` is set if none says anything of use. */
export function leadOf(summary: AnySummary, spelling: Spelling): { paragraphs: string[]; vacuous: boolean } {
  const { test, train, holdout } = summary;
  if (test || train) {
    const unproved = summary.structure === null ? [UNPROVED] : [];
    const guarantees = [test && testLead(summary, test), train && trainingLead(summary, train, spelling)];
    return {
      paragraphs: [...guarantees.filter((text) => text !== undefined), ...unproved],
      vacuous: [test, train].every((sample) => sample?.vacuous ?? true),
    };
  }
  const { text, vacuous } = capacityLead(summary as Summary, spelling);
  const attested =
    holdout && holdout.bound < 1
      ? [
          `If the signer's held-out test is as they say, which nobody checked, the expected loss is at most ${holdout.bound}.`,
        ]
      : [];
  return { paragraphs: [text, ...attested], vacuous };
}
