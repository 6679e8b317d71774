/** What a verdict says of measurements on data. */
import { plural, showCount } from "../base/numbers.js";
import type {
  AnySummary,
  PartSummary,
  SampleSummary,
  ScoreSummary,
  TestSummary,
  TrainSummary,
} from "../verdict/types.js";
import { confusionSections } from "./confusion.js";
import { dataName, type Judged, showBound, showLoss, type Worded } from "./lead.js";
import { clipped, quoted, type Row, type Section, some } from "./rows.js";

/** Past this many, only the parts with the weakest guarantees are shown. */
const PARTS_SHOWN = 24;

interface Drawing {
  legend: Section["legend"];
  row(score: ScoreSummary, text: string): Row;
}

export function measured(judged: Judged, { examples, errors, loss }: ScoreSummary): string {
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

/** All bars share one scale, which ends a little past the greatest of them. */
function drawn(judged: Judged, { baseline }: Worded<SampleSummary>, all: readonly ScoreSummary[]): Drawing {
  const width = Math.min(1, 1.05 * Math.max(baseline, ...all.map(({ bound }) => bound))) || 1;
  return {
    legend: {
      loss: "measured",
      bound: "up to the guarantee",
      baseline: `the whole set's best constant answer (${showLoss(judged, baseline)})`,
    },
    row: ({ loss, bound }, text) => [
      `at most ${showBound(judged, bound)}`,
      text,
      { loss: loss / width, bound: bound / width, baseline: baseline / width },
    ],
  };
}

export const partName = ({ by, value }: PartSummary): string => `${clipped(by)} = ${quoted(value)}`;

function partsSection(judged: Judged, { parts }: Worded<TestSummary>, { legend, row }: Drawing): Section[] {
  if (parts.length === 0) return [];
  const shown = parts.length <= PARTS_SHOWN ? parts : parts.toSorted((a, b) => b.bound - a.bound).slice(0, PARTS_SHOWN);
  const rows = shown.map((part) => row(part, `${partName(part)}: ${measured(judged, part)}`));
  const more: Row[] =
    shown === parts
      ? []
      : [["", `The other ${plural(parts.length - shown.length, "part")} have guarantees no weaker.`]];
  return [{ title: "Parts of the test set, whose guarantees all hold together", rows: [...rows, ...more], legend }];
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
  const drawing = drawn(judged, test, [test, ...test.parts]);
  const whole = { title: "Test set", rows: [...rows, drawing.row(test, "the whole set")], legend: drawing.legend };
  return [whole, ...partsSection(judged, test, drawing)];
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
      `${route(routes.stored)}: this trusts the signer's count of parameters, and that all else was fixed beforehand`,
    ]);
  if (routes.real !== null)
    rows.push([
      "Any precision",
      `${route(routes.real)}: this is about the model in exact arithmetic, and so is no part of the guarantee`,
    ]);
  const { legend, row } = drawn(summary, train, [train]);
  return { title: "Training set", rows: [...rows, row(train, "the guarantee")], legend };
}

function showSetting(value: string | readonly string[] | Readonly<Record<string, number>>): string {
  if (typeof value === "string") return quoted(value);
  const words = Array.isArray(value) ? value : Object.entries(value).map(([name, length]) => `${name}=${length}`);
  return some(words, quoted).join(", ");
}

function runSection({ runtime, reading = {} }: AnySummary): Section {
  const given = Object.entries(reading).map(([name, value]) => `${name}: ${showSetting(value)}`);
  const rows: Row[] = [["Runtime", clipped(`${runtime!.name} ${runtime!.version}`.trim())]];
  return { title: "How it was run", rows: given.length === 0 ? rows : [...rows, ["Reading", given.join("\n")]] };
}

export function evidenceSections(summary: AnySummary): Section[] {
  const { test, train } = summary;
  if (!test && !train) return [];
  return [
    ...(test ? [...testSections(summary, test), ...confusionSections(test, "test")] : []),
    ...(train ? [trainingSection(summary, train), ...(test ? [] : confusionSections(train, "training"))] : []),
    runSection(summary),
  ];
}
