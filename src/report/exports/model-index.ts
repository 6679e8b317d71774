/**
 * The `model-index` of a Hugging Face model card's YAML header. It has no field for an interval or a proviso, and tools
 * drop comments and unknown fields. So those stand in `args`, which they keep, and in the names, which the hub shows.
 */
import type { ScalarTag } from "yaml";
import { clipped, dataName, showConfidence } from "../../../checker/text/index.js";
import type { ScoreSummary, Summary } from "../../../checker/verdict/index.js";
import { refuse } from "../../base/errors.js";
import { modelName, type Report } from "../report.js";
import {
  decimal,
  intervalText,
  lossName,
  type MeasuredSet,
  NO_FIGURE,
  provisosOf,
  resultFigures,
  rounded,
  setsOf,
  sliceOf,
} from "./guarantees.js";

/** What the hub calls things, which a certificate doesn't know. */
export interface HubNames {
  dataset?: string;
  pipeline?: string;
}

/** `verified` is the hub's word for results that it ran itself. */
const metric = (type: string, name: string, value: number | string, slice?: string, args?: object): object => ({
  type,
  name: slice === undefined ? name : `${name}, where ${slice}`,
  value,
  config: slice,
  args,
  verified: false,
});

function lossMetrics(summary: Summary, { split, sample, parts }: MeasuredSet): object[] {
  const isRate = summary.loss === "zero-one";
  const type = lossName(summary);
  const noun = isRate ? "Error rate" : `Mean ${clipped(summary.loss!)} loss, 1 at ${summary.scale}`;
  const measured = `${noun}, as the signer measured it${split === "train" ? " in training" : ""}`;
  const atMost = `${noun}, at most (${showConfidence(summary.delta)} confidence, from the signer's count)`;
  const pair = ({ loss, bound }: ScoreSummary, isVacuous: boolean, slice?: string): object[] => [
    metric(type, measured, rounded(loss), slice),
    ...(isVacuous ? [] : [metric(`${type}_upper_bound`, atMost, bound, slice)]),
  ];
  const lacksAccuracy = isRate && split === "test" && !summary.test!.results?.length;
  return [
    ...(lacksAccuracy ? [metric("accuracy", "Accuracy, as the signer measured it", rounded(1 - sample.loss))] : []),
    ...pair(sample, sample.vacuous),
    metric(`baseline_${type}`, `${noun}, of the best constant answer`, rounded(sample.baseline)),
    ...parts.flatMap((part) => pair(part, false, sliceOf(part))),
  ];
}

const resultMetrics = (summary: Summary): object[] =>
  resultFigures(summary).map((figure) => {
    const { type, name, slice, estimate, lower, upper, facts } = figure;
    const args = { lower: lower ?? undefined, upper: upper ?? undefined, delta: Number(summary.delta), ...facts };
    return metric(type, `${name}, ${intervalText(figure, summary)}`, estimate ?? NO_FIGURE, slice, args);
  });

function result(summary: Summary, split: MeasuredSet["split"], { dataset, pipeline }: HubNames): object[] {
  const set = setsOf(summary).find((each) => each.split === split);
  const metrics = [...(split === "test" ? resultMetrics(summary) : []), ...(set ? lossMetrics(summary, set) : [])];
  if (metrics.length === 0) return [];
  const sample = summary[split]!;
  const name = dataset ?? (sample.data.length === 1 ? clipped(sample.data[0]!.name) : dataName(sample));
  const type = dataset ?? sample.data[0]!.name.replace(/[^\w.-]+/g, "-").slice(0, 96);
  const kind = summary.task === "regression" ? "regression" : "classification";
  const task = { type: pipeline ?? (summary.test?.log ? "text-generation" : kind) };
  const args = Object.fromEntries(provisosOf(summary).map((sentence, index) => [`proviso_${index + 1}`, sentence]));
  return [{ task, dataset: { type, name, split, args }, metrics }];
}

/** The hub reads YAML 1.1, in which 1e-7 is text. */
const PLAIN_NUMBERS: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  identify: (value) => typeof value === "number",
  test: /^-?[\d.]+$/,
  resolve: Number,
  stringify: ({ value }) => decimal(value as number),
};

const HEADING = "# Written by tamecert from the signer's counts. Read the provisos, in each data set's args.";

export async function modelIndex(report: Report, names: HubNames = {}): Promise<string> {
  const results = (["test", "train"] as const).flatMap((split) => result(report.summary, split, names));
  if (results.length === 0) {
    const message = "A model-index lists measurements, and this certificate has none. Certify the model with --test.";
    refuse("usage", message, "--format");
  }
  // Loaded here, so that no other command starts later for it.
  const { stringify } = await import("yaml");
  const text = stringify(
    { "model-index": [{ name: modelName(report), results }] },
    {
      customTags: (tags) => [PLAIN_NUMBERS, ...tags],
      defaultStringType: "QUOTE_DOUBLE",
      defaultKeyType: "PLAIN",
      doubleQuotedAsJSON: true,
      lineWidth: 0,
    },
  );
  // YAML forbids these two characters even in quotes.
  return `${HEADING}\n${text.replace(/[\ufffe\uffff]/g, "\ufffd")}`;
}
