import { describe, expect, it } from "vitest";
import { describeValid } from "../../checker/text/describe.js";
import { evidenceOnly, test, testAlone, train, trainAlone } from "../../scripts/vectors/evidence.js";
import { edited, subjects } from "../../scripts/vectors/sample.js";
import { linear, network, reportMeasured, reportOf, reportOn, WRITERS, wordsOf } from "./support.js";

const FORMS = { ...WRITERS, verdict: ({ summary }) => describeValid(summary, []) };
const large = () => reportOf(network([linear("first", 4096), { name: "act", gate: "relu" }, linear("last", 2)], 4096));
const confusion = {
  classes: ["no", "yes"],
  counts: [
    ["381", "47"],
    ["31", "413"],
  ],
};

describe.each(Object.entries(FORMS))("%s", (_, write) => {
  const said = async (report) => wordsOf(write(await report)).replace(/[*\\]/g, "");
  const opening = async (report) => (await said(report)).slice(0, 520);

  it("opens with the guarantee, its confidence, data and baseline", async () => {
    expect(await opening(reportMeasured(testAlone))).toMatch(
      /With 95% confidence, this model is wrong on at most 10.7% of cases like those in ["`]test.csv["`]. Always giving the commonest answer is wrong on 49%./,
    );
  });

  it("says first that a large model's bound is vacuous, and what would be of use", async () => {
    expect(await opening(large())).toMatch(/This bound is vacuous in practice.*certify it with a test set/);
    expect(await said(large())).not.toMatch(/are enough/);
  });

  it("says first that a guarantee no better than the baseline is vacuous", async () => {
    const report = reportMeasured(testAlone, test({ baseline: "0.1" }));
    expect(await opening(report)).toMatch(/test set is vacuous.*10.7%.*wrong on 10%.*More test examples/);
  });

  it("holds out hope only for a model that beats a constant answer on its training rows", async () => {
    // 150 of the 1,000 rows are wrong.
    const [beaten, unbeaten] = ["0.2", "0.15"].map((baseline) => reportMeasured(trainAlone, train({ baseline })));
    expect(await opening(beaten)).toMatch(/no guarantee that was checked.*may give one/);
    expect(await opening(unbeaten)).toMatch(/training data is vacuous.*The model itself did no better/);
    expect(await opening(unbeaten)).not.toContain("may give");
  });

  it("opens with no guarantee from a description that wasn't checked, or from the bits as stored", async () => {
    const words = await opening(reportMeasured(trainAlone));
    expect(words).toContain("no guarantee that was checked");
    expect(words).not.toMatch(/27%|31.1%/);
  });

  it("says of evidence alone that definability was not shown", async () => {
    const report = reportMeasured(testAlone, evidenceOnly());
    expect(await opening(report)).toMatch(/at most 10.7%.*Definability was not shown/);
    expect(await said(report)).not.toMatch(/NaN|undefined|null|\[object|Derivation|N =/);
  });

  it("says that the task is a guess, only where it is", async () => {
    const layers = network([linear("scores", 3)]);
    const guessed = await said(reportOf({ ...layers, task: undefined }));
    expect(guessed).toContain("The task is multiclass: that is a guess");
    expect(guessed).not.toContain("task guessed");
    expect(await said(reportOf(layers))).not.toContain("guess");
  });

  it("puts what is assumed, an adapter's base model first, before the mathematics", async () => {
    const files = { "adapter_config.json": "{}", "adapter_model.safetensors": "a", "base/model.safetensors": "b" };
    expect(await said(reportOn(edited(subjects(files, "huggingface"))))).toMatch(
      /^(?:(?!R_alg|N =).)*percentage points(?:(?!R_alg|N =).)*its base model was not trained on these examples.*N =/,
    );
  });

  it("opens a frozen head with the lesser N, and says when the other matters", async () => {
    const layers = [linear("first", 4), { name: "act", gate: "relu" }, linear("head", 1)];
    const report = await reportOf({ ...network(layers, 8), task: "binary" }, { frozen: ["first.*"] });
    const [real, stored] = [report.summary.samples.real, report.summary.samples.stored].map(Number);
    const [shown, other] = [real, stored].map((count) => count.toLocaleString("en"));
    expect(real).toBeLessThan(stored);
    expect(await opening(report)).toContain(`at least ${shown} examples`);
    expect(await opening(report)).not.toContain(other);
    expect(await said(report)).toContain(`If rounding could change its answers, use ${other}`);
  });

  it("gives each part and the confusion matrix", async () => {
    const words = (await said(reportMeasured(test({ confusion })))).replace(/[\s|`"]|---:?/g, "");
    for (const expected of ["y=0:47wrongof428(11%)", "atmost14.4%", "noyesno38147yes31413"])
      expect(words).toContain(expected);
  });
});

describe("the drawing", () => {
  // The scale ends at 1.05 × 0.49. So of 24 cells, 47/428 is 5.1, 0.14335 is 6.7, and the baseline is at 22.9.
  it("is to scale in a terminal and in a card", async () => {
    const report = await reportMeasured(testAlone);
    expect(WRITERS.text(report)).toContain(`at most 14.4%  #####++${" ".repeat(16)}|  y = "0"`);
    expect(WRITERS.markdown(report)).toContain(`| at most 14.4% | \`█████▒▒${"·".repeat(16)}┃·\` |`);
  });

  it("is to scale in the page", async () => {
    expect(WRITERS.html(await reportMeasured(testAlone))).toMatch(
      /"bound" style="width:27.86%".{9,20}"loss" style="width:21.34%".{9,20}"baseline" style="width:95.24%"/,
    );
  });

  it("lists the commonest mistakes of many classes", async () => {
    const classes = Array.from({ length: 13 }, (_, index) => `c${index}`);
    const counts = classes.map((_, truth) => classes.map((_, answer) => String(truth === 2 && answer === 5 ? 78 : 0)));
    const report = await reportMeasured(test({ confusion: { classes, counts } }));
    expect(wordsOf(WRITERS.text(report))).toContain('mistakes on the test set 78 "c2" taken for "c5" Training set');
  });
});

it("the page is green only for a useful guarantee, on a signature and files that were checked", async () => {
  const toneOf = (report) => /class="verdict (\w+)"/.exec(WRITERS.html(report))[1];
  const confirmed = (report) => ({
    ...report,
    summary: { ...report.summary, checked: { signature: true, files: true } },
  });
  const measured = await reportMeasured(testAlone);
  expect([confirmed(measured), measured, confirmed(await large())].map(toneOf)).toEqual(["good", "plain", "vacuous"]);
  const usefulOnlyFromTraining = await reportMeasured(test({ baseline: "0.1" }));
  expect(toneOf(confirmed(usefulOnlyFromTraining))).toBe("vacuous");
});

it("a card shows at most 15 lines, and folds the rest", async () => {
  for (const report of [await reportMeasured(), await large()]) {
    const card = WRITERS.markdown(report);
    const [shown, folded] = card.split(/<details>(.*)/s);
    expect(shown.trimEnd().split("\n").length).toBeLessThanOrEqual(15);
    expect(shown).toContain("tamecert verify");
    expect(folded).toMatch(/N = .*<\/details>\n$/s);
  }
});

it("a verdict gives the hub's commit as the signer's word", async () => {
  const { summary } = await reportMeasured(testAlone);
  const verdict = describeValid({ ...summary, sources: { model: "hf://some/model@abc" } }, []);
  expect(wordsOf(verdict)).toContain('the signer says that the model is "hf://some/model@abc"');
});
