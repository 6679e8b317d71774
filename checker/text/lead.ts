/** What opens every verdict and report: the goals, the guarantee or that there is none, and what would give one. */
import { plural, showCount } from "../base/numbers.js";
import type { Spelling } from "../base/phrase.js";
import { option } from "../options/table.js";
import { leaksIn } from "../verdict/leaks.js";
import type { ProvedSummary, SampleSummary, Summary, TestSummary, TrainSummary } from "../verdict/types.js";
import { resultName, showEstimate, showInterval } from "../verdict/wording.js";
import { capacityLead } from "./capacity-lead.js";
import { rareClasses } from "./classes.js";
import { dataName, hasLoss, type Judged, showBound, showError, showLoss, type TestWithLoss } from "./loss.js";
import { cautionsOf, type Run } from "./reading.js";
import { goalsSection } from "./results.js";
import { clipped, type Section } from "./rows.js";
import { showAtMost, showConfidence } from "./shares.js";
import { worstSubgroup } from "./subgroups.js";

export interface Lead {
  /** What voids a guarantee. It comes before all else. */
  alarms: string[];
  /** Its title says how many are met. */
  goals?: Section;
  paragraphs: string[];
  /** Set if nothing in it is of use. Goals are judged by their own status. */
  vacuous: boolean;
}

function measuredErrors(sample: Pick<SampleSummary, "residuals" | "examples">): string[] {
  const { residuals, examples } = sample;
  if (!residuals) return [];
  const errors = `the mean absolute error (MAE) is ${showError(residuals.mae)} and the root-mean-square error (RMSE) is ${showError(residuals.rmse)}`;
  return [`As measured on ${plural(examples, "row")}, ${errors}.`];
}

/** The mean of min(1, (e/s)²) is at most b just when the root mean square of min(s, |e|) is at most s·√b. */
function inLabelUnits({ loss, scale }: Judged, { bound, residuals }: SampleSummary): string {
  if (loss !== "absolute" && loss !== "squared") return "";
  const capped = ` That loss counts any error above ${scale} as ${scale}`;
  if (!residuals) return `${capped}, so it bounds no error that isn't capped.`;
  if (residuals.over !== "0")
    return `${capped}, and ${showCount(residuals.over)} of these rows had one, so it bounds neither MAE nor RMSE. A larger scale would.`;
  const most = Number(scale) * (loss === "absolute" ? bound : Math.sqrt(bound));
  if (most < (loss === "absolute" ? residuals.mae : residuals.rmse)) return `${capped}.`;
  return `${capped}. With errors so capped, the ${loss === "absolute" ? "MAE" : "RMSE"} is at most ${showAtMost(most)}.`;
}

function promise(judged: Judged, sample: SampleSummary): string {
  const bound = showBound(judged, sample.bound);
  const cases = `cases like those in ${dataName(sample)}${sample.units ? ", counting each unit once" : ""}`;
  const claim =
    judged.loss === "zero-one"
      ? `is wrong on at most ${bound} of ${sample.errors === null ? "answers, in " : ""}${cases}.`
      : `has a mean ${clipped(judged.loss!)} loss of at most ${bound} on ${cases}.${inLabelUnits(judged, sample)}`;
  return `${showConfidence(judged.delta)} confidence, this model ${claim}`;
}

function baseline(judged: Judged, sample: SampleSummary): string {
  const shown = showLoss(judged, sample.baseline);
  return judged.loss === "zero-one"
    ? `Always giving the commonest answer is wrong on ${shown}`
    : `The best constant answer has a loss of ${shown}`;
}

const VACUOUS = "is vacuous: it is no better than a constant answer";

const didNoBetter = ({ loss }: Judged): string =>
  `The model itself did no better on these examples${loss === "zero-one" ? "" : ", at this scale"}.`;

/** With no scale stated, errors are capped at 1, which says nothing of a model whose errors are larger. */
function unscaled({ plan }: Judged, { residuals }: SampleSummary): string | undefined {
  if (!plan || plan.scale !== undefined || !residuals || residuals.over === "0") return undefined;
  return `No scale was stated, so the loss counts any error above 1 as 1. ${showCount(residuals.over)} of these rows had one, so it bounds neither MAE nor RMSE. For their confidence intervals, state a scale above any error that you expect.`;
}

const MISSES_THE_REST =
  "That answer finds none of the other classes' rows, so the overall error rate can't tell the two apart.";

function lossLead(judged: Judged, test: TestWithLoss): { text: string; vacuous: boolean } {
  const noScale = unscaled(judged, test);
  if (noScale) return { text: noScale, vacuous: test.results!.every(({ upper }) => upper === null) };
  const guarantee = `With ${promise(judged, test)} ${baseline(judged, test)}.`;
  if (!test.vacuous) return { text: guarantee, vacuous: false };
  if (rareClasses(test)?.isUseful) return { text: `${guarantee} ${MISSES_THE_REST}`, vacuous: false };
  const help = test.loss < test.baseline ? "More test examples would tighten it." : didNoBetter(judged);
  return { text: `The guarantee from the test set ${VACUOUS}. ${guarantee} ${help}`, vacuous: true };
}

/** The guarantee on the loss, after each class's error where that says more. */
export function lossParagraphs(judged: Judged, test: TestWithLoss): string[] {
  const rare = rareClasses(test);
  return [...(rare ? [rare.text] : []), lossLead(judged, test).text];
}

/** Where the rows have no loss and the plan no goals, the first result stands for the rest. */
function firstResult({ delta }: Judged, test: TestSummary): string[] {
  const [first] = test.results ?? [];
  if (!first) return ["The rows have no loss and no results, so nothing is guaranteed."];
  const interval = `${showConfidence(delta)} confidence interval: ${showInterval(first, first)}`;
  return [`On ${dataName(test)}, the ${resultName(first)} is ${showEstimate(first, first)} (${interval}).`];
}

const BENCHMARK =
  "These are grades on a benchmark, which is no sample of real use, and which the model may have seen in training.";

export function testLead(judged: Judged, test: TestSummary): Omit<Lead, "alarms"> {
  const goals = goalsSection(judged, test);
  const subgroup = worstSubgroup(judged, test);
  const benchmark = test.log ? [BENCHMARK] : [];
  if (goals) return { goals, paragraphs: [...subgroup, ...measuredErrors(test), ...benchmark], vacuous: false };
  const figures = hasLoss(test) ? lossParagraphs(judged, test) : firstResult(judged, test);
  return {
    paragraphs: [...measuredErrors(test), ...figures, ...subgroup, ...benchmark],
    vacuous: hasLoss(test) ? lossLead(judged, test).vacuous : !test.results?.length,
  };
}

/** The training set with the guarantee that a gate takes by default: `stored` trusts the importer, and needs leave. */
export function gatedTraining(train: TrainSummary): TrainSummary {
  const bound = train.routes.described ?? 1;
  return { ...train, bound, vacuous: bound >= train.baseline };
}

function trainingLead(summary: Summary, stated: TrainSummary, spelling: Spelling): string {
  const train = gatedTraining(stated);
  const noScale = unscaled(summary, train);
  if (noScale) return summary.test ? "With no scale, the training data bounds neither MAE nor RMSE." : noScale;
  if (!train.vacuous)
    return `From its training data alone, and with ${promise(summary, train)} ${baseline(summary, train)}.`;
  const isUnchecked = train.describedBits !== null && !summary.checked.description;
  const stored = stated.vacuous ? "" : ' A bound that trusts the signer\'s count of parameters is under "As stored".';
  if (isUnchecked && train.loss < train.baseline) {
    const files = [option("model"), ...(train.reference.length > 0 ? [option("reference")] : [])].map(spelling);
    return `The training data gives no guarantee that was checked. Its description of the files may give one, and checking that needs ${files.join(" and ")}.${stored}`;
  }
  const bound = `The guarantee from the training data ${VACUOUS}. It allows ${summary.loss === "zero-one" ? "an error rate" : "a mean loss"} of ${showBound(summary, train.bound)}. ${baseline(summary, train)}.${stored}`;
  if (train.loss >= train.baseline)
    return `${bound} ${rareClasses(train)?.isUseful ? MISSES_THE_REST : didNoBetter(summary)}`;
  const help = `A test set may give a useful one, and so might more examples or a smaller model: fewer trees, or for a network ${train.reference.length > 0 ? "" : "a reference and "}\`tamecert compress\`.`;
  return summary.test ? bound : `${bound} ${help}`;
}

export function cautionParagraph(run: Pick<Run, "test" | "train">): string[] {
  const cautions = cautionsOf(run);
  return cautions.length > 0 ? [`Caution: ${cautions.join(" ")}`] : [];
}

const UNPROVED =
  "Definability was not shown: this certificate holds evidence alone, and proves nothing about the architecture.";

function unopenedLead({ unopened, checked }: Summary): string[] {
  if (!unopened) return [];
  const recounted = checked.recount ? " The audit counted again from the auditor's own." : "";
  return [`The model was hashed and never opened, so no score was checked against it.${recounted}`];
}

function evidenceLead(summary: Summary, spelling: Spelling): Lead {
  const { test, train } = summary;
  const leaks = leaksIn(summary);
  const tested = test && !leaks.test ? testLead(summary, test) : undefined;
  const trained = train && !leaks.train ? train : undefined;
  return {
    alarms: [
      ...(leaks.test ? [`${leaks.test} So the test set gives no guarantee.`] : []),
      ...(leaks.train ? [`${leaks.train} So the description gives no guarantee.`] : []),
    ],
    goals: tested?.goals,
    paragraphs: [
      ...(tested?.paragraphs ?? []),
      ...(trained ? [...(test ? [] : measuredErrors(trained)), trainingLead(summary, trained, spelling)] : []),
      ...cautionParagraph(summary),
      ...unopenedLead(summary),
      ...(summary.structure === null ? [UNPROVED] : []),
    ],
    vacuous: (tested?.vacuous ?? true) && (!trained || gatedTraining(trained).vacuous),
  };
}

export function openingOf(summary: Summary, spelling: Spelling): Lead {
  if (summary.test || summary.train) return evidenceLead(summary, spelling);
  const { holdout } = summary;
  const { text, vacuous } = capacityLead(summary as ProvedSummary, spelling);
  const attested =
    holdout && holdout.bound < 1
      ? [
          `If the signer's held-out test is as they say, which nobody checked, the expected loss is at most ${holdout.bound}.`,
        ]
      : [];
  return { alarms: [], paragraphs: [text, ...attested], vacuous };
}

/** The opening as sentences alone, for an export. */
export function leadSentences(summary: Summary, spelling: Spelling): string[] {
  const { alarms, goals, paragraphs } = openingOf(summary, spelling);
  if (!goals) return [...alarms, ...paragraphs];
  const lines = goals.results!.blocks.map(
    ({ status, name, estimate, interval, remark }) =>
      `Goal ${status}: ${name}: ${estimate} ${interval}${remark && `, ${remark}`}.`,
  );
  const onLoss = hasLoss(summary.test) ? lossParagraphs(summary, summary.test) : [];
  return [...alarms, goals.title, ...lines, ...goals.rows.map(([, text]) => text), ...paragraphs, ...onLoss];
}
