import { existsSync, writeFileSync } from "node:fs";
import { Version } from "@cyclonedx/cyclonedx-library/Spec";
import { JsonStrictValidator } from "@cyclonedx/cyclonedx-library/Validation";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { changed, evidenceOnly, REFERENCE, test, testAlone, trainAlone } from "../../scripts/vectors/evidence.js";
import { edited, MODEL, sha256, signed } from "../../scripts/vectors/sample.js";
import { cycloneDx } from "../../src/report/exports/cyclonedx.js";
import { modelIndex } from "../../src/report/exports/model-index.js";
import { workspace } from "../support/cli.js";
import { reportMeasured, reportOn } from "./support.js";

const vacuous = () => reportMeasured(testAlone, test({ baseline: "0.1", parts: [] }));

describe("CycloneDX", () => {
  const validator = new JsonStrictValidator(Version.v1dot6);
  const metricsOf = (text) => JSON.parse(text).components[0].modelCard.quantitativeAnalysis.performanceMetrics;

  it("is valid against the published schema, for every kind of certificate", async () => {
    for (const report of [reportOn(edited()), reportMeasured(), reportMeasured(testAlone, evidenceOnly()), vacuous()])
      expect(await validator.validate(cycloneDx(await report))).toBeNull();
    const misspelt = cycloneDx(await reportMeasured()).replace("upperBound", "upper");
    expect(await validator.validate(misspelt)).not.toBeNull();
  }, 30_000);

  it("gives the model's digest, each guarantee, and what wasn't checked", async () => {
    const text = cycloneDx(await reportMeasured(testAlone));
    const [model] = JSON.parse(text).components;
    const upTo = (upperBound) => ({ type: "error_rate", confidenceInterval: { lowerBound: "0", upperBound } });
    expect(metricsOf(text)).toEqual([
      { slice: "test", value: "0.0894495", ...upTo("0.10698") },
      { slice: "test", value: "0.49", type: "baseline_error_rate" },
      { slice: "test: y=0", value: "0.109813", ...upTo("0.14335") },
      { slice: "test: y=1", value: "0.0698198", ...upTo("0.09765") },
    ]);
    expect(model.hashes).toEqual([{ alg: "SHA-256", content: sha256(MODEL) }]);
    for (const name of ["signature", "files", "recount"])
      expect(model.properties).toContainEqual({ name: `tamecert:checked:${name}`, value: "false" });
  });

  it("gives a vacuous guarantee no interval, and says why", async () => {
    const text = cycloneDx(await vacuous());
    expect(metricsOf(text)[0]).toEqual({ type: "error_rate", value: "0.0894495", slice: "test" });
    expect(JSON.parse(text).components[0].modelCard.considerations.technicalLimitations[0]).toContain("is vacuous");
  });
});

describe("model-index", () => {
  it("has the hub's layout, and calls nothing verified", async () => {
    const text = await modelIndex(await reportMeasured(testAlone), {
      dataset: "acme/loans",
      pipeline: "tabular-classification",
    });
    const [{ name, results }] = parse(text, { version: "1.1" })["model-index"];
    expect(name).toBe("model.txt");
    expect(results).toMatchObject([
      { task: { type: "tabular-classification" }, dataset: { type: "acme/loans", name: "acme/loans", split: "test" } },
    ]);
    expect(results[0].metrics[0]).toEqual({
      type: "accuracy",
      name: "Accuracy, as the signer measured it",
      value: 0.91055,
      verified: false,
    });
    expect(text).toMatch(/"error_rate_upper_bound"\n.*95% confidence.*\n *value: 0.14335\n *config: "y=0"/);
    expect(text).not.toContain("verified: true");
  });

  it("leaves out a vacuous guarantee", async () => {
    expect(await modelIndex(await vacuous())).not.toContain("upper_bound");
  });
});

describe("tamecert export", () => {
  function released() {
    const place = workspace();
    const certificates = { "v1.json": JSON.stringify(edited()), "c.json": JSON.stringify(signed(changed(trainAlone))) };
    for (const [name, content] of Object.entries({ ...certificates, "model.txt": MODEL, "reference.txt": REFERENCE }))
      writeFileSync(place.at(name), content);
    return place;
  }

  it.each(["model-index", "cyclonedx"])("gives a description's guarantee as %s only once it is checked", (format) => {
    const { tamecert } = released();
    const unchecked = tamecert(`export c.json --format ${format}`);
    expect(unchecked.stdout).toContain("no guarantee that was checked");
    expect(unchecked.stdout).not.toMatch(/0\.26953|0\.31015/);
    expect(unchecked.stderr).toContain("--model and --reference");
    const checked = tamecert(`export c.json --format ${format} --model model.txt --reference reference.txt`);
    expect(checked).toEqual({ status: 0, stdout: expect.stringContaining("0.26953"), stderr: "" });
  });

  it.each([
    ["v1.json --format model-index", 2, "Certify the model with --test"],
    ["c.json --format cyclonedx --model reference.txt", 1, "[digest]"],
    ["c.json --format cyclonedx --dataset adult", 2, "only for --format model-index"],
  ])("writes nothing for %s", (words, status, cause) => {
    const { tamecert, at } = released();
    expect(tamecert(`export ${words} --out o`)).toEqual({ status, stdout: "", stderr: expect.stringContaining(cause) });
    expect(existsSync(at("o"))).toBe(false);
  });
});
