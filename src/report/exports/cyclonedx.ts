/** A CycloneDX 1.6 bill of materials with one model. It has no date or serial number, so one input gives one output. */
import { printable } from "../../../checker/base/index.js";
import { clipped } from "../../../checker/text/index.js";
import type { FileSummary, SampleSummary, ScoreSummary, Summary } from "../../../checker/verdict/index.js";
import manifest from "../../../package.json" with { type: "json" };
import { modelName, type Report } from "../report.js";
import {
  decimal,
  intervalText,
  lossName,
  type MeasuredSet,
  NO_FIGURE,
  provisosOf,
  type ResultFigure,
  resultFigures,
  rounded,
  setsOf,
  sliceOf,
} from "./guarantees.js";

const hashesOf = ({ sha256 }: FileSummary): object[] => [{ alg: "SHA-256", content: sha256 }];

const filesOf = (files: readonly FileSummary[]): object[] =>
  files.map((file) => ({ type: "file", name: printable(file.name), hashes: hashesOf(file) }));

const propertiesOf = (values: Record<string, string | boolean | null | undefined>): object[] =>
  Object.entries(values).flatMap(([name, value]) =>
    value === undefined || value === null ? [] : [{ name: `tamecert:${name}`, value: clipped(String(value)) }],
  );

/** A guarantee is one-sided, so its interval starts at 0. A vacuous one is no interval. */
function metrics(summary: Summary, { split, sample, parts }: MeasuredSet): object[] {
  const type = lossName(summary);
  const metric = ({ loss, bound }: ScoreSummary, slice: string, isVacuous: boolean): object => ({
    type,
    value: decimal(rounded(loss)),
    slice,
    ...(!isVacuous && { confidenceInterval: { lowerBound: "0", upperBound: decimal(bound) } }),
  });
  return [
    metric(sample, split, sample.vacuous),
    { type: `baseline_${type}`, value: decimal(rounded(sample.baseline)), slice: split },
    ...parts.map((part) => metric(part, `${split}: ${sliceOf(part)}`, false)),
  ];
}

const estimateOf = ({ estimate }: ResultFigure): string => (estimate === null ? NO_FIGURE : decimal(estimate));
const titleOf = ({ name, slice }: ResultFigure): string => `${name}${slice === undefined ? "" : `, where ${slice}`}`;

function resultMetric(figure: ResultFigure): object {
  const { type, lower, upper } = figure;
  const ends = {
    ...(lower !== null && { lowerBound: decimal(lower) }),
    ...(upper !== null && { upperBound: decimal(upper) }),
  };
  return {
    type,
    value: estimateOf(figure),
    slice: `test: ${titleOf(figure)}`,
    ...((lower ?? upper) !== null && { confidenceInterval: ends }),
  };
}

/** Some readers drop a model card and sort the properties, so what must survive is also a numbered property. */
function numbered(name: string, values: readonly string[]): object[] {
  const digits = String(values.length).length;
  return values.map((value, index) => ({ name: `tamecert:${name}:${String(index + 1).padStart(digits, "0")}`, value }));
}

function championComponents({ test }: Summary): object[] {
  if (!test?.champion) return [];
  const { files, checked } = test.champion;
  const properties = propertiesOf({ "checked:files": checked.files });
  // It is compared with, and is no part of what ships.
  const champion = { type: "machine-learning-model", "bom-ref": "champion", name: "champion", scope: "excluded" };
  return [{ ...champion, components: filesOf(files), properties }];
}

type DataSet = { split: MeasuredSet["split"]; sample: SampleSummary<number | null> };

const dataSetsOf = (summary: Summary): DataSet[] =>
  (["test", "train"] as const).flatMap((split) => (summary[split] ? [{ split, sample: summary[split] }] : []));

function dataComponent({ split, sample }: DataSet): object {
  const { examples, label, vacuous, checked } = sample;
  return {
    type: "data",
    "bom-ref": split,
    name: split,
    components: filesOf(sample.data),
    properties: propertiesOf({
      examples,
      label,
      vacuous,
      "checked:data": checked.data,
      "checked:recount": checked.recount,
    }),
  };
}

function modelComponent(report: Report, sets: readonly DataSet[]): object {
  const { summary } = report;
  const figures = resultFigures(summary);
  const provisos = provisosOf(summary);
  const performanceMetrics = [...setsOf(summary).flatMap((set) => metrics(summary, set)), ...figures.map(resultMetric)];
  const { subjects, task, delta, scale, structure, parameters, keyid, checked } = summary;
  const checks = Object.fromEntries(Object.entries(checked).map(([name, isDone]) => [`checked:${name}`, isDone]));
  return {
    type: "machine-learning-model",
    "bom-ref": "model",
    name: modelName(report),
    ...(subjects.length === 1 && summary.weights && { hashes: hashesOf(subjects[0]!) }),
    components: filesOf(subjects),
    modelCard: {
      modelParameters: { task, datasets: sets.map(({ split }) => ({ ref: split })) },
      ...(performanceMetrics.length > 0 && { quantitativeAnalysis: { performanceMetrics } }),
      considerations: { technicalLimitations: provisos },
    },
    properties: [
      ...propertiesOf({ delta, scale, structure, parameters, keyid, ...checks }),
      ...numbered("proviso", provisos),
      ...numbered(
        "result",
        figures.map((figure) => `${titleOf(figure)}: ${estimateOf(figure)}, ${intervalText(figure, summary)}`),
      ),
    ],
  };
}

export function cycloneDx(report: Report): string {
  const sets = dataSetsOf(report.summary);
  const bom = {
    bomFormat: "CycloneDX",
    specVersion: "1.6",
    version: 1,
    metadata: { tools: { components: [{ type: "application", name: manifest.name, version: manifest.version }] } },
    components: [modelComponent(report, sets), ...sets.map(dataComponent), ...championComponents(report.summary)],
  };
  return `${JSON.stringify(bom, null, 2)}\n`;
}
