/** What a verdict says of measurements on data. */
import { plural, showCount } from "../base/numbers.js";
import type { SampleSummary, ScoreSummary, Summary, TestSummary, TrainSummary } from "../verdict/types.js";
import { confusionSections } from "./confusion.js";
import { gatedTraining, lossParagraphs } from "./lead.js";
import { dataName, hasLoss, type Judged, measured, showBound, showLoss } from "./loss.js";
import { runSection } from "./reading.js";
import { goalsIn, resultsSections } from "./results.js";
import { clipped, folded, quoted, type Row, type Section } from "./rows.js";
import { hiddenNote, partName, shownParts } from "./subgroups.js";

interface Drawing {
  legend: Section["legend"];
  row(score: ScoreSummary, text: string): Row;
}

function repeatsText({ duplicates, countsAs, examples, unit }: SampleSummary<unknown>): string {
  const repeated = `${showCount(duplicates)} equal an earlier row`;
  if (unit !== undefined) return `${repeated}, but ${quoted(unit)} tells the cases apart, so none is discounted`;
  if (countsAs === undefined) return `${repeated}, which puts independence in doubt`;
  return `${repeated} and may be copies, so the ${showCount(examples)} rows count as ${showCount(countsAs)}. A column of ids, as the unit, turns this off`;
}

/** `figure` is what was measured on them. */
function sampleRows(sample: SampleSummary<unknown>, figure: string): Row[] {
  const { label, unit, units, duplicates, predictions, notFinite } = sample;
  const against = label === null ? "" : `, against the label ${quoted(label)}`;
  const rows: Row[] = [["Measured", `${figure}, in ${dataName(sample)}${against}`]];
  if (unit !== undefined) {
    const counted = units ? `${plural(units, "unit")}, each of which counts once` : "each row is a unit of its own";
    rows.push(["Units", `by ${quoted(unit)}: ${counted}`]);
  }
  if (predictions) {
    const rerun =
      predictions.rerun === "0"
        ? "The signer ran none of them again, so no score was checked"
        : `The signer ran ${plural(predictions.rerun, "row")} again`;
    rows.push(["Scores", `computed elsewhere, and read from ${dataName(predictions)}. ${rerun}`]);
  }
  if (duplicates !== "0") rows.push(["Repeated rows", repeatsText(sample)]);
  if (notFinite)
    rows.push([
      "Not finite",
      `the score on ${plural(notFinite.rows, "row")}, of which the first is row ${showCount(notFinite.first)}`,
    ]);
  return rows;
}

/** All bars share one scale, which ends a little past the greatest of them. */
function drawn(judged: Judged, { baseline }: SampleSummary, all: readonly ScoreSummary[]): Drawing {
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

/** By Agresti and Coull's interval. It only picks which subgroups stand open, and is never shown. */
function roughLowerEnd({ loss, examples, units = examples }: ScoreSummary): number {
  const draws = Number(units) + 4;
  const centre = (loss * Number(units) + 2) / draws;
  return centre - 2 * Math.sqrt((centre * (1 - centre)) / draws);
}

/** One for each column, so that a column of many values can't crowd out another. */
function partsSections(judged: Judged, test: TestSummary, { legend, row }: Drawing): Section[] {
  const shown = shownParts(judged, test);
  const what = judged.loss === "zero-one" ? "Error" : "Capped loss";
  return [...new Set(test.parts.map(({ by }) => by))].map((column) => {
    const parts = shown.filter(({ by }) => by === column);
    const hidden = parts.reduce((rest, { examples }) => rest - BigInt(examples), BigInt(test.examples));
    const { open, fold } = folded(
      parts.map((part) => row(part, `${partName(part)}: ${measured(judged, part)}`)),
      parts.map(roughLowerEnd),
    );
    const note: Row[] = hidden > 0n ? [["", hiddenNote(hidden)]] : [];
    return {
      title: `${what} in the subgroups by ${quoted(column)}, worst first. These guarantees all hold together`,
      rows: [...note, ...open],
      fold,
      ...(parts.length > 0 && { legend }),
    };
  });
}

function testRows(judged: Judged, test: TestSummary): Row[] {
  const { overlap = "0", tries, log } = test;
  const rows = sampleRows(test, hasLoss(test) ? measured(judged, test) : plural(test.examples, "row"));
  if (hasLoss(test) && judged.scale !== undefined)
    rows.push(["Loss", `${clipped(judged.loss!)}, and capped: it reaches 1 at an error of ${judged.scale}`]);
  if (log) {
    const sampled = log.sampled ? ". Its answers were sampled, so another run gives other grades" : "";
    rows.push(["Log", `of the task ${quoted(log.task)}, from ${log.tool}${sampled}`]);
  }
  if (overlap !== "0") {
    const meaning = test.results
      ? "which the signer found to be no more than chance"
      : "which puts independence in doubt";
    rows.push(["Seen before", `${plural(overlap, "row")} also in the training set, ${meaning}`]);
  }
  if (tries !== "1")
    rows.push(["Tries", `every bound allows for ${showCount(tries)} models or readings compared on this set`]);
  return rows;
}

export function testSections(judged: Judged, test: TestSummary): Section[] {
  const rows = testRows(judged, test);
  const results = resultsSections(judged, test);
  if (!hasLoss(test)) return [...results, { title: "Test set", rows }];
  const drawing = drawn(judged, test, [test, ...shownParts(judged, test)]);
  // With no goals, the opening has said this.
  const guarantee = goalsIn(test.results).length > 0 ? lossParagraphs(judged, test).map((text): Row => ["", text]) : [];
  const whole = {
    title: "Test set",
    rows: [...guarantee, ...rows, drawing.row(test, "the whole set")],
    legend: drawing.legend,
  };
  return [...results, whole, ...partsSections(judged, test, drawing), ...confusionSections(test, "test")];
}

function trainingSection(summary: Summary, train: TrainSummary): Section {
  const { routes, describedBits, reference } = train;
  const route = (bound: number): string =>
    `at most ${showBound(summary, bound)}${bound >= train.baseline ? ", which is vacuous" : ""}`;
  const rows = sampleRows(train, measured(summary, train));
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
      `${route(routes.stored)}: this trusts the signer's count of parameters (${summary.parameters && showCount(summary.parameters)}), and that all else was fixed beforehand`,
    ]);
  if (routes.real !== null)
    rows.push([
      "Any precision",
      `${route(routes.real)}: this is about the model in exact arithmetic, and so is no part of the guarantee`,
    ]);
  const { legend, row } = drawn(summary, train, [gatedTraining(train)]);
  return { title: "Training set", rows: [...rows, row(gatedTraining(train), "the guarantee")], legend };
}

export function evidenceSections(summary: Summary): Section[] {
  const { test, train } = summary;
  if (!test && !train) return [];
  return [
    ...(test ? testSections(summary, test) : []),
    ...(train ? [trainingSection(summary, train), ...(test ? [] : confusionSections(train, "training"))] : []),
    runSection(summary),
  ];
}
