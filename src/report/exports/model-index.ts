/** The `model-index` of a Hugging Face model card's YAML header. It has no field for an interval. */
import { printable } from "../../../checker/base/index.js";
import { clipped, dataName, showConfidence } from "../../../checker/text/index.js";
import type { ScoreSummary, Summary } from "../../../checker/verdict/index.js";
import { refuse } from "../../base/errors.js";
import { modelName, type Report } from "../report.js";
import {
  boundText,
  lossName,
  lowerText,
  type MeasuredSet,
  measuredText,
  provisosOf,
  resultFigures,
  setsOf,
  sliceOf,
} from "./guarantees.js";

/** What the hub calls things, which a certificate doesn't know. */
export interface HubNames {
  dataset?: string;
  pipeline?: string;
}

/** YAML forbids these two characters even in a comment. */
const legible = (text: string): string => printable(text).replace(/[\ufffe\uffff]/g, "\ufffd");
/** A JSON string is a YAML string. */
const string = (text: string): string => JSON.stringify(legible(text));

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
const item = ([first, ...rest]: readonly string[]): string[] => [`- ${first}`, ...indented(rest)];

/** `verified` is the hub's word for results that it ran itself. */
function metric(type: string, name: string, value: string, slice?: string): string[] {
  const config = slice === undefined ? [] : [`config: ${string(slice)}`];
  const named = slice === undefined ? name : `${name}, where ${slice}`;
  return item([`type: ${string(type)}`, `name: ${string(named)}`, `value: ${value}`, ...config, "verified: false"]);
}

function metrics(summary: Summary, { split, sample, parts }: MeasuredSet): string[] {
  const isRate = summary.loss === "zero-one";
  const [type, noun] = [
    lossName(summary),
    isRate ? "Error rate" : `Mean ${clipped(summary.loss!)} loss, 1 at ${summary.scale}`,
  ];
  const confidence = `${showConfidence(summary.delta)} confidence`;
  const pair = ({ loss, bound }: ScoreSummary, isVacuous: boolean, slice?: string): string[] => [
    ...metric(
      type,
      `${noun}, as the signer measured it${split === "train" ? " in training" : ""}`,
      measuredText(loss),
      slice,
    ),
    ...(isVacuous
      ? []
      : metric(
          `${type}_upper_bound`,
          `${noun}, at most (${confidence}, from the signer's count)`,
          boundText(bound),
          slice,
        )),
  ];
  return [
    ...(isRate && split === "test" && !summary.test!.results?.length
      ? metric("accuracy", "Accuracy, as the signer measured it", measuredText(1 - sample.loss))
      : []),
    ...pair(sample, sample.vacuous),
    ...metric(`baseline_${type}`, `${noun}, of the best constant answer`, measuredText(sample.baseline)),
    ...parts.flatMap((part) => pair(part, false, sliceOf(part))),
  ];
}

/** The hub has no field for an interval, so it stands in the name. */
function resultMetrics(summary: Summary): string[] {
  const confidence = showConfidence(summary.delta);
  return resultFigures(summary).flatMap(({ type, name, slice, estimate, lower, upper }) => {
    const ends = `${lower === null ? "no limit" : lowerText(lower)} to ${upper === null ? "no limit" : boundText(upper)}`;
    return metric(type, `${name}, ${confidence} interval ${ends}`, measuredText(estimate!), slice);
  });
}

function result(summary: Summary, split: MeasuredSet["split"], { dataset, pipeline }: HubNames): string[] {
  const set = setsOf(summary).find((each) => each.split === split);
  const listed = [...(set ? metrics(summary, set) : []), ...(split === "test" ? resultMetrics(summary) : [])];
  if (listed.length === 0) return [];
  const sample = summary[split]!;
  const name = dataset ?? (sample.data.length === 1 ? clipped(sample.data[0]!.name) : dataName(sample));
  const id = dataset ?? sample.data[0]!.name.replace(/[^\w.-]+/g, "-").slice(0, 96);
  const kind = summary.task === "regression" ? "regression" : "classification";
  const task = pipeline ?? (summary.test?.log ? "text-generation" : kind);
  return item([
    "task:",
    ...indented([`type: ${string(task)}`]),
    "dataset:",
    ...indented([`type: ${string(id)}`, `name: ${string(name)}`, `split: ${split}`]),
    "metrics:",
    ...indented(listed),
  ]);
}

export function modelIndex(report: Report, names: HubNames = {}): string {
  const { summary } = report;
  const results = (["test", "train"] as const).flatMap((split) => result(summary, split, names));
  if (results.length === 0) {
    const message = "A model-index lists measurements, and this certificate has none. Certify the model with --test.";
    refuse("usage", message, "--format");
  }
  const entry = item([`name: ${string(modelName(report))}`, "results:", ...indented(results)]);
  const comments = provisosOf(summary).map((sentence) => `# ${legible(sentence)}`);
  return `${[...comments, "model-index:", ...indented(entry)].join("\n")}\n`;
}
