import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { planFileOf } from "../../checker/plan/index.js";
import { CHAMPION, planned, release, STUDIES } from "../../scripts/vectors/planned.js";
import { MODEL, signed, signer } from "../../scripts/vectors/sample.js";
import { workspace } from "../support/cli.js";
import { root } from "../support/shared.js";
import { reportOn, WRITERS, wordsOf } from "./support.js";

const plain = (text) => wordsOf(text).replace(/[*\\`]/g, "");

describe.each(Object.entries(WRITERS))("%s", (_, write) => {
  const said = async (statement) => plain(write(await reportOn(signed(statement))));

  it("opens with the goals, then the worst subgroup, then what is assumed", async () => {
    // 40 of the 48 women of class 1.
    expect(await said(release())).toMatch(
      /^.{0,150}2 of 3 goals are met\..*met.*at least 70%.*84\.6%.*\[76\.7%, 90\.7%\].*undecided.*Worst subgroup\. The lowest recall \(class 1\) is for sex = F: 83\.3%.*independent draws/,
    );
  });

  it("says of a goal on MAE that its interval is about capped errors, before anything else is said", async () => {
    const statement = planned({ scale: "7", metrics: [{ metric: "mae", atMost: "4" }] }, { task: "regression" });
    expect(await said(statement)).toMatch(
      /goal is met.*about errors capped at 7.*As measured on 400 rows.*independent/,
    );
  });

  it("calls no model vacuous for want of a scale", async () => {
    const words = await said(STUDIES.unscaled());
    expect(words).toMatch(/\(MAE\) is 3\.028.*No scale was stated/);
    expect(words).not.toMatch(/no better/);
  });
});

describe("the commands", () => {
  const files = {
    "c.json": JSON.stringify(signed(release())),
    "plan.json": JSON.stringify(planFileOf(release().predicate.evidence.plan)),
    "other.json": JSON.stringify({ tamecert: "plan/1" }),
    "model.txt": MODEL,
    "old.txt": CHAMPION,
    "a.pub": signer.pem,
  };
  function tamecert(words) {
    const place = workspace();
    for (const [name, content] of Object.entries(files)) writeFileSync(place.at(name), content);
    return place.tamecert(words);
  }
  const GIVEN = "--key a.pub --model model.txt --plan plan.json --champion old.txt";

  it("explain takes unmet goals, a plan and a champion, and prints a command that passes", () => {
    const { status, stdout } = tamecert(`explain c.json ${GIVEN}`);
    const [, command] = /^ {2}tamecert (verify .*)$/m.exec(stdout);
    expect([status, command]).toEqual([0, `verify c.json ${GIVEN} --allow unmet`]);
    expect(stdout).toMatch(/yes +Is it for your plan\?\n +yes +Is it about this champion/);
    expect(tamecert(command).status).toBe(0);
  });

  it("export takes them too, and writes nothing for another plan", () => {
    expect(tamecert(`export c.json --format cyclonedx ${GIVEN}`).status).toBe(0);
    expect(tamecert("export c.json --format cyclonedx --plan other.json")).toMatchObject({ status: 1, stdout: "" });
  });

  it("a rejection for a goal shows the results, the reading, and the demands that passed", () => {
    const { status, stdout } = tamecert(`verify c.json ${GIVEN} --max-loss 0.3 --label y`);
    expect(status).toBe(1);
    expect(plain(stdout)).toMatch(
      /^REJECTED.*passed the certificate's plan equals yours.*passed the test set guarantees a loss of at most 0\.3.*passed the label is "y".*86\.8%.*threshold 0\.5/,
    );
    const closed = plain(tamecert(`verify c.json ${GIVEN} --max-loss 0.3 --label z --task binary`).stdout);
    expect(closed).toContain("passed the task is binary");
    expect(closed).not.toMatch(/passed the (label|test set)/);
  });

  it("the proof and capacity take two lines, unless details are asked for", () => {
    const verify = "verify c.json --no-signature --allow unmet";
    const { stdout } = tamecert(verify);
    expect(stdout).toMatch(/\nProof and capacity \(--details gives all\)\n {2}Proof .*\n {2}Capacity .*14,047.*\n$/);
    expect(stdout).toMatch(/NOT CHECKED +Is it for your plan/);
    expect(stdout).not.toContain("VC dimension");
    expect(tamecert(`${verify} --details`).stdout).toContain("VC dimension");
    // The lower end of recall, from the 99 of 117 rows of class 1 that were found.
    expect(tamecert("explain c.json --details").stdout).toMatch(/├─ rate ≥ 0\.767\d*, from 99 of 117.*Derivation/s);
  });
});

describe("the drawings", () => {
  const pageOf = async (statement) => WRITERS.html(await reportOn(signed(statement)));

  it("put an interval against its goal", async () => {
    const page = await pageOf(planned({ metrics: [{ metric: "recall", atLeast: "0.7" }] }));
    // The exact interval of 99 in 117 is [0.7678, 0.9062]. With a tenth to spare at each side, the scale is [0.6794, 0.9268].
    expect(page).toContain('class="goal" x1="8.3%" x2="100%"');
    expect(page).toContain('class="span" x1="35.7%" x2="91.7%"');
    expect(page).toContain('<circle cx="67.4%"');
  });

  it("give the ROC curve with the operating point, and the calibration diagram", async () => {
    const { statement } = JSON.parse(readFileSync(`${root}/certificates/vectors-v3/accept/curves.json`, "utf8"));
    const { confusion, curves } = statement.predicate.evidence.test;
    const [[tn, fp], [fn, tp]] = confusion.counts.map((row) => row.map(Number));
    const scaled = (share) => Number((240 * share).toFixed(1));
    const page = await pageOf(statement);
    expect(page).toContain(`class="operating" cx="${scaled(fp / (fp + tn))}" cy="${scaled(fn / (fn + tp))}"`);
    const [roc, calibration] = [...page.matchAll(/<polyline class="stored" points="([^"]*)"/g)].map(([, points]) =>
      points.split(" "),
    );
    expect([roc[0], roc.at(-1), roc.length]).toEqual(["0,240", "240,0", curves.roc.length + 1]);
    const [{ probability, positives, rows }] = curves.calibration;
    expect(calibration[0]).toBe(`${scaled(probability)},${scaled(1 - positives / rows)}`);
  });

  it("derive a paired interval from the ends that the rule takes", async () => {
    const words = plain(await pageOf(planned({ metrics: [{ metric: "error", versus: "champion" }] })));
    // The model errs less, so the upper end of the difference takes the lower end of the rate at which the two differ.
    expect(words).toMatch(
      /paired ≤ -0\.\d+ ?rate ≤ 0\.[0-4]\d*, from [^≥≤]*rate ≥ 0\.\d+, from \d+ of 400 \(the answer is wrong, for just one/,
    );
  });
});
