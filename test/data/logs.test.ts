import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { openData } from "../../src/data/index.js";
import { fixture, folderOf, read, refusalOf, saved } from "./support.js";

/** The fixtures were written by the tools themselves, and the expected figures are the tools' own. */
const logs = fixture("logs");
const named = (start) => readdirSync(logs).find((name) => name.startsWith(start));
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

async function opened(path) {
  const { log, columns, notes, files } = await openData(path);
  const rows = await read(path);
  const nameOf = (place) => columns[place].name;
  const means = Object.fromEntries(log.grades.map(nameOf).map((name) => [name, mean(rows[name])]));
  const [unit, key, document] = [log.unit, log.key, log.document].map((place) => rows[nameOf(place)]);
  return { log, rows, means, unit, key, document, notes: notes.join(" "), files: files.map(({ name }) => name) };
}

describe("lm-evaluation-harness", () => {
  const results = named("results_");
  const linesOf = (task) =>
    gunzipSync(readFileSync(join(logs, named(`samples_${task}`))))
      .toString()
      .trim()
      .split("\n")
      .map(JSON.parse);
  function changed(task, change, { withResults = true, changeResults = () => {} } = {}) {
    const name = named(`samples_${task}`).replace(".gz", "");
    const summary = JSON.parse(readFileSync(join(logs, results), "utf8"));
    const lines = linesOf(task);
    change(lines);
    changeResults(summary);
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
    return join(folderOf({ [name]: text, ...(withResults && { [results]: JSON.stringify(summary, null, 2) }) }), name);
  }

  it("gives a row for each document, with the harness's figures", async () => {
    const choice = await opened(join(logs, named("samples_sums_choice")));
    expect(choice.means).toEqual({ acc: 0.82, acc_norm: 0.8266666666666667 });
    expect(choice.log).toMatchObject({ tool: "lm-evaluation-harness", task: "sums_choice", isSampled: false });
    expect(choice.rows.topic).toEqual(linesOf("sums_choice").map(({ doc }) => doc.topic));
    expect(choice.rows).not.toHaveProperty("choices");
    const written = await opened(join(logs, named("samples_sums_written")));
    expect(written.means).toEqual({ "exact_match,raw": 0, "exact_match,digits": 0.58 });
    expect([new Set(written.key).size, written.rows.topic]).toEqual([150, choice.rows.topic]);
  });

  it("joins filters by id, in any order", async () => {
    const { rows, unit } = await opened(
      changed("sums_written", (lines) => lines.push(...lines.splice(0, 200).reverse())),
    );
    const lines = linesOf("sums_written").slice(150);
    expect(rows["exact_match,digits"]).toEqual(unit.map((id) => lines[id].exact_match));
    expect(rows.question).toEqual(unit.map((id) => lines[id].doc.question));
  });

  it("digests the question, and not the answer", async () => {
    const digests = async (change) => (await opened(changed("sums_choice", change))).document;
    const before = await digests(() => {});
    expect(await digests((lines) => (lines[0].resps = []))).toEqual(before);
    expect((await digests((lines) => (lines[0].doc.question = "1+1=")))[0]).not.toBe(before[0]);
  });

  it("sees that answers were sampled", async () => {
    const path = changed("sums_written", (lines) => (lines[0].arguments.gen_args_0.arg_1 = { temperature: 0.7 }));
    expect((await openData(path)).log.isSampled).toBe(true);
  });

  it("takes no grade from what is not a mean of values from 0 to 1", async () => {
    const extra = { perplexity: -2.5, f1: [1, 0], bleu: ["a", "b"], median: 0.25 };
    const add = (lines) =>
      lines.map((line) => Object.assign(line, extra, { metrics: ["acc", "acc_norm", ...Object.keys(extra)] }));
    const changeResults = ({ results }) => (results.sums_choice["median,none"] = 0.5);
    const { means, notes } = await opened(changed("sums_choice", add, { changeResults }));
    expect(Object.keys(means)).toEqual(["acc", "acc_norm"]);
    expect(notes).toMatch(/"perplexity" is no grade.*"median" is no grade/);
  });

  it("renames a field that has a grade's name, and says so", async () => {
    const { rows, means, notes } = await opened(
      changed("sums_choice", (lines) => lines.map(({ doc }) => (doc.acc = "x"))),
    );
    expect([means.acc, rows["doc.acc"][0]]).toEqual([0.82, "x"]);
    expect(notes).toMatch(/two columns would be named "acc", so one is "doc.acc"/);
  });

  it.each([
    ["a cut log", "sums_choice", (lines) => lines.pop(), true, /149 documents, and "results_.*" counts 150/],
    ["a cut filter", "sums_written", (lines) => lines.pop(), false, /"149" has no score for "exact_match,digits"/],
    ["a lost filter", "sums_written", (lines) => lines.splice(150), true, /no scores for "exact_match,digits"/],
    ["a gap", "sums_choice", (lines) => lines.splice(7, 1), false, /document 7 is missing/],
    ["a null", "sums_choice", (lines) => (lines[3].acc = null), false, /row 4 has no score for "acc"/],
    ["a repeat", "sums_choice", (lines) => lines.push(lines[0]), false, /row 151: an earlier line scores document 0/],
    ["a changed score", "sums_choice", (lines) => (lines[0].acc = 0), true, /One of them was changed/],
  ])("refuses %s", async (_, task, change, withResults, message) => {
    expect(await refusalOf(changed(task, change, { withResults }))).toMatch(message);
  });

  it("opens a folder of one task, and asks which of several", async () => {
    const path = changed("sums_choice", () => {});
    expect((await opened(join(path, ".."))).files).toEqual([named("samples_sums_choice").replace(".gz", "")]);
    expect(await refusalOf(logs)).toMatch(
      /several tasks or runs: .*samples_sums_choice.*samples_sums_written.*Give that file/,
    );
    expect(await refusalOf(join(logs, results))).toMatch(/log_samples/);
  });
});

describe("Inspect", () => {
  const json = gunzipSync(readFileSync(join(logs, "sums.json.gz"))).toString();
  function changed(change) {
    const log = JSON.parse(json);
    change(log);
    return saved(JSON.stringify(log).replaceAll('"bare NaN"', "NaN"), "log.json");
  }
  const scoredWith = (values, figure) => (log) => {
    for (const [row, sample] of log.samples.entries()) sample.scores.match.value = values[row % values.length];
    log.results.scores[0].metrics.accuracy.value = figure;
  };

  it("gives a row for each sample and epoch, the same from each kind of file", async () => {
    const { log, means, rows, unit, key, document } = await opened(join(logs, "sums.eval"));
    expect(log).toMatchObject({ tool: "inspect", task: "sums", isSampled: true });
    const { results, samples } = JSON.parse(json);
    for (const { name, metrics } of results.scores) expect(means[name]).toBeCloseTo(metrics.accuracy.value, 12);
    expect([unit, key, document].map((values) => new Set(values).size)).toEqual([6, 18, 6]);
    expect(rows.topic).toEqual(samples.map(({ metadata }) => metadata.topic));
    for (const name of ["sums.json.gz", "deflated.eval"]) expect((await opened(join(logs, name))).rows).toEqual(rows);
  });

  it("converts values as value_to_float does", async () => {
    const { rows } = await opened(changed(scoredWith(["C", "P", "N", "I", true, "Yes", "false", "0.25", 0.75], 0.5)));
    expect(rows.match.slice(0, 9)).toEqual([1, 0.5, 0, 0, 1, 1, 0, 0.25, 0.75]);
  });

  it("names a dictionary's scores by their keys, unless two share one", async () => {
    const { means, notes } = await opened(changed(scoredWith([{ tone: "C", includes: "P", length: 7 }])));
    expect(means).toMatchObject({ tone: 1, "match/includes": 0.5 });
    expect(Object.keys(means)).toEqual(["tone", "match/includes", "includes"]);
    expect(notes).toMatch(/so one is "match\/includes".*"length" is no grade/);
  });

  it("takes no grade whose mean is not Inspect's figure", async () => {
    const { means, notes } = await opened(changed(scoredWith(["P"], 0.3)));
    expect(Object.keys(means)).toEqual(["includes"]);
    expect(notes).toMatch(/Inspect's figure, 0.3, is not the mean/);
  });

  it("finds samples whatever their texts hold, across many chunks", async () => {
    const text = '"samples": [{\\"]}\\'.repeat(9001);
    const path = changed((log) => {
      log.results.scores[0].metrics.stderr.value = "bare NaN";
      log.plan.config.temperature = 0;
      for (const sample of log.samples) sample.metadata = { id: text };
    });
    const { log, rows } = await opened(path);
    expect([log.isSampled, rows["metadata.id"]]).toEqual([false, Array(18).fill(text)]);
  });

  it.each([
    ["a failed run", (log) => (log.status = "error"), /its status is "error"/],
    ["an error", (log) => (log.samples[1].error = { message: "!" }), /ended in an error/],
    ["an unscored sample", (log) => delete log.samples[1].scores.match, /has no score for "match"/],
    ["NaN", (log) => (log.samples[1].scores.match.value = "bare NaN"), /has no score for "match"/],
    ["a lost sample", (log) => log.samples.pop(), /17 samples and epochs, and its total_samples is 18/],
    ["a lost epoch", (log) => log.samples.pop() && delete log.results, /has 2 of 3 epochs/],
    ["a repeat", (log) => log.samples.push(log.samples[0]), /is there twice/],
    ["no samples", (log) => delete log.samples, /it has no samples/],
    ["another reducer", (log) => (log.eval.config.epochs_reducer = ["max"]), /reduced by "max"/],
  ])("refuses %s", async (_, change, message) => {
    expect(await refusalOf(changed(change))).toMatch(message);
  });

  it("refuses a file that is cut short or damaged", async () => {
    expect(await refusalOf(saved(json.slice(0, json.length / 2)))).toMatch(/cut short/);
    const archive = readFileSync(join(logs, "sums.eval"));
    expect(await refusalOf(saved(archive.subarray(0, -100)))).toMatch(/cut short/);
    archive[archive.indexOf("samples/1_epoch_1.json") + 500] ^= 1;
    expect(await refusalOf(saved(archive))).toMatch(/damaged/);
  });
});
