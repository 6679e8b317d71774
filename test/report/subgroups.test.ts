import { mkdirSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { test, testAlone } from "../../scripts/vectors/evidence.js";
import { STUDIES } from "../../scripts/vectors/planned.js";
import { edited, signed, subjects } from "../../scripts/vectors/sample.js";
import { cycloneDx } from "../../src/report/exports/cyclonedx.js";
import { modelIndex } from "../../src/report/exports/model-index.js";
import { workspace } from "../support/cli.js";
import { reportMeasured, reportOn, WRITERS, wordsOf } from "./support.js";

const part = (by, value, errors, examples, bound) => ({
  by,
  value,
  errors: String(errors),
  examples: String(examples),
  loss: errors / examples,
  bound,
});

async function withParts(parts) {
  const report = await reportMeasured(testAlone);
  const examples = String(
    parts.filter(({ by }) => by === parts[0].by).reduce((sum, each) => sum + Number(each.examples), 0),
  );
  return { ...report, summary: { ...report.summary, test: { ...report.summary.test, examples, parts } } };
}

/** The small countries have the weaker guarantees, and the large one is the more often wrong. */
const crowded = (countries) =>
  withParts([
    part("sex", "F", 10, 100 + 10 * countries, 0.1),
    part("sex", "M", 90, 200 + 10 * countries, 0.2),
    ...Array.from({ length: countries }, (_, index) => part("country", `small${index}`, index % 5, 20, 0.6)),
    part("country", "Large", 111, 300, 0.45),
  ]);

describe.each(Object.entries(WRITERS))("%s", (name, write) => {
  it("shows every column, worst first, with the rest folded", async () => {
    const report = await crowded(40);
    const words = wordsOf(write(report)).replace(/["`]/g, "");
    expect(words).toMatch(/Worst subgroup\. The highest error rate is for country = Large: 111 wrong of 300 \(37%\)/);
    expect(words).toMatch(/by sex.*sex = M.*sex = F.*by country[^=]*= Large.*29 more subgroups/);
    expect(words.includes("small35")).toBe(name !== "text");
    expect(write(report, { details: true })).toContain("small35");
  });

  it("leaves open a large subgroup that is surely bad, though small ones measured worse", async () => {
    const small = Array.from({ length: 30 }, (_, index) => part("country", `small${index}`, 4, 10, 0.9));
    const words = wordsOf(write(await withParts([...small, part("country", "Large", 111, 300, 0.45)])));
    expect(words).toMatch(/small11.{1,100}Large.*18 more subgroups/);
  });

  it("keeps long class labels apart in the confusion matrix", async () => {
    const classes = ["left", "right"].map((side) => `malignant neoplasm of the upper lobe, ${side}`);
    const counts = [
      ["381", "47"],
      ["31", "413"],
    ];
    const words = wordsOf(write(await reportMeasured(test({ confusion: { classes, counts } }))));
    expect(words).toMatch(/\(1\).{1,50}lobe, left.*\(2\).{1,50}lobe, right.*\(1\)\W*381\W*47\W*\(2\)\W*31\W*413/);
  });
});

it("a page with 800 subgroups takes less than 400 kB", async () =>
  expect(WRITERS.html(await crowded(800)).length).toBeLessThan(400_000));

describe.each(Object.entries({ ...WRITERS, modelIndex, cycloneDx }))("%s", (_, write) => {
  const SMALL = /small subgroups together|in the small subgroups/;

  it("gives no figures for a pool of fewer than 10 rows", async () => {
    const report = await reportOn(signed(STUDIES.binary()));
    expect(Number(report.summary.test.parts.find(({ value }) => value === null).examples)).toBeLessThan(10);
    expect(await write(report)).not.toMatch(SMALL);
    expect(await write(await withParts([part("name", null, 3, 10, 0.7)]))).toMatch(SMALL);
  });

  it("names nobody whom version 2 signed, and hides no class", async () => {
    const written = await write(await withParts([part("name", "Ada", 1, 1, 1), part("y", "scarce", 1, 1, 1)]));
    expect(written).not.toContain("Ada");
    expect(written).toContain("scarce");
  });
});

it("a report from a config.json names its model", () => {
  const { tamecert, at } = workspace();
  const config = JSON.stringify({ architectures: ["LlamaForCausalLM"] });
  mkdirSync(at("tiny-llama"));
  writeFileSync(at("tiny-llama/config.json"), config);
  const path = "tiny-llama/config.json.tamecert.json";
  writeFileSync(at(path), JSON.stringify(edited(subjects({ "config.json": config }, "huggingface", false))));
  expect(tamecert(`explain ${path}`).stdout).toMatch(/^Certificate for tiny-llama \(LlamaForCausalLM\)\n/);
  writeFileSync(at("tiny-llama/config.json"), config.replace("Llama", "Other"));
  expect(tamecert(`explain ${path}`).stdout).toMatch(/^Certificate for config.json\n/);
});
