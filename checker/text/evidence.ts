/** What a verdict says of measurements on data. */
import { plural, showCount } from "../base/numbers.js";
import type { AnySummary, SampleSummary, ScoreSummary, TestSummary, TrainSummary } from "../verdict/types.js";
import { dataName, type Judged, showBound, showLoss, type Worded } from "./lead.js";
import { clipped, quoted, type Row, type Section } from "./rows.js";

/** Past this many, only the parts with the weakest guarantees are shown. */
const PARTS_SHOWN = 24;

function measured(judged: Judged, { examples, errors, loss }: ScoreSummary): string {
  return errors === null
    ? `a mean loss of ${showLoss(judged, loss)} on ${plural(examples, "example")}`
    : `${showCount(errors)} wrong of ${showCount(examples)} (${showLoss(judged, loss)})`;
}

function sampleRows(judged: Judged, sample: Worded<SampleSummary>): Row[] {
  const { label, duplicates, predictions } = sample;
  const rows: Row[] = [
    ["Measured", `${measured(judged, sample)}, in ${dataName(sample)}, against the label ${quoted(label)}`],
  ];
  if (predictions) {
    const rerun =
      predictions.rerun === "0"
        ? "The signer ran none of them again"
        : `The signer ran ${plural(predictions.rerun, "row")} again`;
    rows.push(["Scores", `computed elsewhere, and read from ${dataName(predictions)}. ${rerun}`]);
  }
  if (duplicates !== "0")
    rows.push(["Repeated rows", `${showCount(duplicates)} equal an earlier row, which puts independence in doubt`]);
  return rows;
}

function partsSection(judged: Judged, { parts }: Worded<TestSummary>): Section[] {
  if (parts.length === 0) return [];
  const shown = parts.length <= PARTS_SHOWN ? parts : parts.toSorted((a, b) => b.bound - a.bound).slice(0, PARTS_SHOWN);
  const rows = shown.map(
    (part): Row => [
      `at most ${showBound(judged, part.bound)}`,
      `${clipped(part.by)} = ${quoted(part.value)}: ${measured(judged, part)}`,
    ],
  );
  const more: Row[] =
    shown === parts
      ? []
      : [["", `The other ${plural(parts.length - shown.length, "part")} have guarantees no weaker.`]];
  return [{ title: "Parts of the test set, whose guarantees all hold together", rows: [...rows, ...more] }];
}

export function testSections(judged: Judged, test: Worded<TestSummary>): Section[] {
  const rows = sampleRows(judged, test);
  if (test.overlap !== undefined && test.overlap !== "0") {
    rows.push([
      "Seen before",
      `${plural(test.overlap, "row")} also in the training set, which puts independence in doubt`,
    ]);
  }
  if (test.tries !== "1")
    rows.push(["Tries", `the bound allows for ${showCount(test.tries)} models or readings compared on this set`]);
  return [{ title: "Test set", rows }, ...partsSection(judged, test)];
}

function trainingSection(summary: AnySummary, train: TrainSummary): Section {
  const { routes, describedBits, reference } = train;
  const route = (bound: number): string =>
    `at most ${showBound(summary, bound)}${bound >= train.baseline ? ", which is vacuous" : ""}`;
  const rows = sampleRows(summary, train);
  if (describedBits !== null) {
    const bits = `${plural(describedBits, "bit")}${reference.length > 0 ? `, given the reference ${quoted(reference[0]!.name)}` : ""}`;
    rows.push([
      "Described",
      routes.described === null
        ? `NOT CHECKED, and not used: the signer says that the files take ${bits}`
        : `${route(routes.described)}: the files take ${bits}`,
    ]);
  }
  if (routes.stored !== null)
    rows.push([
      "As stored",
      `${route(routes.stored)}: it trusts the importer, and that all but the counted parameters was fixed beforehand`,
    ]);
  if (routes.real !== null)
    rows.push([
      "Any precision",
      `${route(routes.real)}: it is about exact arithmetic, and so is no part of the guarantee`,
    ]);
  return { title: "Training set", rows };
}

function runSection({ runtime, reading = {} }: AnySummary): Section {
  const given = Object.entries(reading).map(([name, value]) => `${name}: ${clipped(JSON.stringify(value))}`);
  const rows: Row[] = [["Runtime", clipped(`${runtime!.name} ${runtime!.version}`.trim())]];
  return { title: "How it was run", rows: given.length === 0 ? rows : [...rows, ["Reading", given.join("\n")]] };
}

export function evidenceSections(summary: AnySummary): Section[] {
  const { test, train } = summary;
  if (!test && !train) return [];
  return [
    ...(test ? testSections(summary, test) : []),
    ...(train ? [trainingSection(summary, train)] : []),
    runSection(summary),
  ];
}

/** What a guarantee assumes. It needs nobody's leave. */
export function evidenceAssumptions({ test, train }: { test?: object; train?: object }): string[] {
  if (!test && !train) return [];
  return [
    "The rows are independent draws from where the model will be used.",
    "The columns' names, order and coding, and the label, task, loss, confidence and parts, were fixed before the rows were seen.",
    ...(test ? ["The test set played no part in making the model."] : []),
  ];
}
