import { Spec, Validation } from "@cyclonedx/cyclonedx-library";
import { describe, expect, it } from "vitest";
import { release, STUDIES, withProof } from "../../scripts/vectors/planned.js";
import { signed } from "../../scripts/vectors/sample.js";
import { cycloneDx } from "../../src/report/exports/cyclonedx.js";
import { modelIndex } from "../../src/report/exports/model-index.js";
import { htmlReport } from "../../src/report/html/page.js";
import { markdownReport } from "../../src/report/markdown.js";
import { textReport } from "../../src/report/text.js";
import { reportOn as reportOnCertificate } from "./support.js";

const reportOn = (statement) => reportOnCertificate(signed(statement));

const STATEMENTS = { ...STUDIES, release, "grades beside a proof": () => withProof(STUDIES.graded()) };
const WRITERS = { textReport, markdownReport, htmlReport, modelIndex, cycloneDx };

describe.each(Object.entries(WRITERS))("%s", (_, write) => {
  it("says how many goals are met, and gives each group's figure", async () => {
    const written = await write(await reportOn(release()));
    expect(written).toContain("2 of 3 goals are met.");
    // 59 of the 68 men of class 1.
    expect(written).toMatch(/86\.8%|0\.867647/);
  });

  it.each(Object.entries(STATEMENTS))("shows nothing that doesn't exist, for the study %s", async (_, make) => {
    expect(await write(await reportOn(make()))).not.toMatch(/\b(NaN|undefined|null|Infinity)\b/);
  });
});

it("shows a page with an unmet goal as a warning, with the flag that verifying it needs", async () => {
  const page = htmlReport(await reportOn(release()));
  expect(page).toContain('class="verdict vacuous"');
  expect(page).toMatch(/--allow<\/span> unmet/);
});

it("keeps a group's name as text", async () => {
  const statement = STUDIES.weights();
  statement.predicate.evidence.test.groupings[0].groups[0].values = ["<img src=x>|\n# x"];
  const report = await reportOn(statement);
  for (const write of [htmlReport, markdownReport]) expect(write(report)).not.toMatch(/<img|^# x/m);
  expect(await modelIndex(report)).not.toMatch(/^# x/m);
});

it.each(["graded", "regression"])("exports the study %s as valid CycloneDX", async (name) => {
  const bom = cycloneDx(await reportOn(STUDIES[name]()));
  expect(await new Validation.JsonStrictValidator(Spec.Version.v1dot6).validate(bom)).toBeNull();
});
