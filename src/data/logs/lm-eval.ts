/** lm-evaluation-harness's samples_TASK_DATE.jsonl: a line for each document and filter (lm_eval/evaluator.py). */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readJson } from "../../base/json.js";
import { fileSource, type Source } from "../../base/source.js";
import { grouped, quoted } from "../../base/wording.js";
import { linesOf } from "../json-lines.js";
import { type Note, rowOf, type TableReader, unreadable } from "../table.js";
import { numberIn } from "../words.js";
import {
  at,
  digestOf,
  type Fields,
  Gathered,
  isInUnitInterval,
  isSameFigure,
  type Log,
  listAt,
  meanOf,
  partOf,
  recordAt,
} from "./log.js";

const FILE_NAME = /^samples_(.+)_(\d{4}-\d\d-\d\dT[\d.-]*\d)\.jsonl/;
/** Older releases don't list a line's metrics, which are then its other keys. */
const OWN_KEYS = /^(doc_id|doc|target|arguments|resps|filtered_resps|filter|(doc|prompt|target)_hash)$/;
/** The built-in metrics that are aggregated by their mean unless a task says otherwise (lm_eval/api/metrics.py). */
const MEANS = /^(acc|acc_norm|acc_bytes|acc_mutual_info|exact_match)$/;
/** Those that never are, whatever their values. */
const NO_MEANS = /^((word_|byte_)?perplexity|bits_per_byte|bypass)$/;

export async function isHarnessLog(source: Source, encoding: string | undefined): Promise<boolean> {
  for await (const { lines } of linesOf(source, encoding))
    return ["doc_id", "doc", "filtered_resps"].every((key) => key in lines[0]!.row);
  return false;
}

/** The harness writes NumPy's booleans and single-precision numbers as strings. */
function numberOf(value: unknown): number | undefined {
  if (value === null || value === undefined || Number.isNaN(value)) return undefined;
  if (typeof value === "string") return numberIn(value) ?? NaN;
  return typeof value === "object" ? NaN : Number(value);
}

/** A request's second argument holds its settings for generation. */
const isSampledIn = (line: Fields): boolean =>
  Object.values(line.arguments ?? {}).some((request) => {
    const settings = Array.isArray(request) ? request[1] : at(request, "arg_1");
    return Boolean(at(settings, "do_sample") ?? Number(at(settings, "temperature")) > 0);
  });

async function gather(source: Source): Promise<{ gathered: Gathered; isSampled: boolean }> {
  const gathered = new Gathered(source.name);
  let isSampled = false;
  for await (const { lines } of linesOf(source))
    for (const { row: line, number } of lines) {
      const refuseLine = (problem: string): never =>
        unreadable(rowOf(source.name, number), `${problem} Give one task's log of one run, as the harness wrote it.`);
      if (!Number.isSafeInteger(line.doc_id)) refuseLine("it has no doc_id.");
      const id = String(line.doc_id);
      const document = digestOf([line.doc, line.target]);
      const row = gathered.rows.get(id) ?? gathered.addRow(id, document, recordAt(line, "doc"));
      if (gathered.documents[row] !== document) refuseLine(`an earlier line has another document ${id}.`);
      const metrics =
        "metrics" in line ? listAt(line, "metrics") : Object.keys(line).filter((key) => !OWN_KEYS.test(key));
      for (const metric of metrics.map(String)) {
        const value =
          numberOf(at(line, metric)) ?? gathered.refuseUnscored(`row ${number} has no score for ${quoted(metric)}`);
        if (!gathered.addValue(`${metric},${line.filter ?? "none"}`, row, value))
          refuseLine(`an earlier line scores document ${id} with the same filter.`);
      }
      isSampled ||= isSampledIn(line);
    }
  return { gathered, isSampled };
}

/** What the results file of the same run says of this task. */
interface Results {
  file: string;
  figures: Fields;
  metricList: unknown[];
  documents: unknown;
  available: unknown;
}

function resultsBeside({ path }: Source, task: string, date: string | undefined): Results | undefined {
  const name = `results_${date}.json`;
  const beside = path && date && join(dirname(path), name);
  if (!beside || !existsSync(beside)) return undefined;
  const results = readJson(fileSource(beside, name));
  const figures = recordAt(results, "results", task);
  if (Object.keys(figures).length === 0) return undefined;
  return {
    file: quoted(name),
    figures,
    metricList: listAt(results, "configs", task, "metric_list"),
    documents: figures.sample_len ?? at(results, "n-samples", task, "effective"),
    available: at(results, "n-samples", task, "original"),
  };
}

function demandWhole(gathered: Gathered, results: Results | undefined, note: Note): void {
  const file = quoted(gathered.name);
  const count = gathered.rows.size;
  for (const [metric, values] of gathered.metrics) gathered.demandScored(metric, values);
  if (!results) {
    for (let id = 0; id < count; id++)
      if (!gathered.rows.has(String(id)))
        unreadable(
          file,
          `document ${id} is missing. If the run chose its documents, keep its results file beside the log; else run it again.`,
        );
    note(`No results file of the same run lies beside ${file}, so nothing shows that the log is whole.`);
    return;
  }
  if (typeof results.documents === "number" && results.documents !== count)
    gathered.refuseUnscored(
      `it has ${grouped(count)} documents, and ${results.file} counts ${grouped(results.documents)}`,
    );
  const absent = Object.keys(results.figures).find(
    (key) => MEANS.test(key.split(",")[0]!) && !gathered.metrics.has(key),
  );
  if (absent) gathered.refuseUnscored(`it has no scores for ${quoted(absent)}, which ${results.file} reports`);
  if (typeof results.available === "number" && results.available > count)
    note(`The run was limited to ${grouped(count)} of the task's ${grouped(results.available)} documents.`);
}

function whyNoGrade(
  file: string,
  key: string,
  values: readonly number[],
  results: Results | undefined,
): string | undefined {
  const metric = key.slice(0, key.lastIndexOf(","));
  if (NO_MEANS.test(metric) || !isInUnitInterval(values)) return "it is not a mean of values from 0 to 1";
  const figure = results?.figures[key];
  const mean = meanOf(values);
  if (!results || figure === undefined || isSameFigure(mean, figure)) return undefined;
  const stated = at(
    results.metricList.find((each) => at(each, "metric") === metric),
    "aggregation",
  );
  if (stated === "mean" || (stated === undefined && MEANS.test(metric)))
    unreadable(
      quoted(file),
      `the mean of ${quoted(key)} is ${mean}, and ${results.file} has ${figure}. One of them was changed: run the task again.`,
    );
  return `the harness's figure, ${figure}, is not the mean of its values`;
}

export const openHarnessLog: TableReader = async (source, note) => {
  const name = basename(source.name);
  const [, task = name.replace(/^samples_|\.jsonl.*/g, ""), date] = FILE_NAME.exec(name) ?? [];
  const { gathered, isSampled } = await gather(source);
  const results = resultsBeside(source, task, date);
  demandWhole(gathered, results, note);

  /** Of each document's first line. */
  async function* fields(): AsyncGenerator<Fields> {
    let next = 0;
    for await (const { lines } of linesOf(source))
      for (const { row: line } of lines) {
        if (gathered.rows.get(String(line.doc_id)) !== next) continue;
        next++;
        yield recordAt(line, "doc");
      }
  }

  const log: Log = {
    tool: "lm-evaluation-harness",
    task,
    isSampled,
    own: [
      { name: "doc_id", kind: "texts", values: [...gathered.rows.keys()] },
      { name: "doc_digest", kind: "texts", values: gathered.documents },
    ],
    unit: 0,
    key: 0,
    document: 1,
    metrics: [...gathered.metrics].map(([key, values]) => ({
      name: key.replace(/,none$/, ""),
      values,
      whyNoGrade: whyNoGrade(source.name, key, values, results),
    })),
    fieldPrefix: "doc.",
    fields,
  };
  return partOf(gathered, log, note);
};
