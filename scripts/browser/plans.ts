/** Version 3: a plan, a champion, goals and subgroups, in the checker's page and in the report. */
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { examine } from "../../checker/node/index.js";
import { planFileOf } from "../../checker/plan/index.js";
import { htmlReport } from "../../src/report/html/page.js";
import * as old from "../vectors/evidence.js";
import { CHAMPION, ROWS, release } from "../vectors/planned.js";
import { MODEL, signed } from "../vectors/sample.js";
import { certificateFile, file, folder, key } from "./files.js";
import type { Scenes, Visitor } from "./visitor.js";

const certificate = signed(release() as never);
const plan = planFileOf(release().predicate.evidence.plan);
const planFile = (changes = {}): string => file("plan.json", JSON.stringify({ ...plan, ...changes }));
const released = [certificateFile(certificate), key, file("model.txt", MODEL), file("test.csv", ROWS)];

/** Where the page draws the digits of a count, against the right edge of a right-to-left name that precedes it. */
const COUNT_FOLLOWS_NAME = `(() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const boxOf = (text) => {
    for (let node = walker.currentNode; node; node = walker.nextNode()) {
      const at = node.data?.indexOf(text) ?? -1;
      if (at < 0) continue;
      const range = document.createRange();
      range.setStart(node, at);
      range.setEnd(node, at + text.length);
      return range.getBoundingClientRect();
    }
  };
  const name = boxOf("ישראל");
  const count = boxOf("47");
  return count.top === name.top && count.left > name.right;
})()`;

async function openReport(visitor: Visitor, signedStatement: object): Promise<void> {
  const examined = await examine(JSON.stringify(signedStatement), { noSignature: true, allow: ["all", "unmet"] });
  assert(examined.ok);
  const report = htmlReport({ ...examined, given: { certificate: "c.json", keys: [], ignore: [] } });
  await visitor.page.goto(pathToFileURL(file("report.html", report)).href);
}

export const plans: Scenes = {
  async "a plan and a champion are checked, and an unmet goal still shows the results"(visitor) {
    await visitor.drop(...released, planFile());
    await visitor.sees("error", 'Give yours with "Champion"');
    await visitor.drop(file("old.txt", CHAMPION));
    await visitor.sees(
      "rejected",
      /^REJECTED: The goal for recall.*2 of 3 goals are met.*Results.*86\.8%.*threshold 0\.5/s,
    );
    await visitor.photograph("goals");
    await visitor.click('#allow [value="unmet"]');
    await visitor.sees("valid unmet", /^VALID: not every goal is met. .*plan and champion passed.*plan equals yours/s);
    await visitor.drop(planFile({ threshold: 0.4 }));
    await visitor.sees("rejected", "they differ in threshold");
    await visitor.drop(planFile(), file("champion.txt", CHAMPION.replace("4", "0")));
    await visitor.sees("rejected", `"Champion" doesn't give the certified file`);
  },

  async "a plan in a release folder is not the verifier's, and its champion is the signer's choice"(visitor) {
    const files = { "model.txt": MODEL, "old/champion.txt": CHAMPION, "plan.json": JSON.stringify(plan) };
    await visitor.click('#allow [value="unmet"]');
    await visitor.drop(certificateFile(certificate), key, folder("release", files));
    await visitor.sees(
      "valid",
      /Not used: "release\/plan.json".*test data and plan\..*The champion came with the model/s,
    );
  },

  async "a right-to-left name leaves its count outside the quotes, in the page and the report"(visitor) {
    const named = signed(
      old.changed(old.testAlone, (evidence) => Object.assign(evidence.test!.parts[0]!, { value: "ישראל" })) as never,
    );
    await visitor.page.setViewport({ width: 1200, height: 700 });
    await visitor.drop(certificateFile(named), key);
    await visitor.sees("valid");
    assert.equal(await visitor.page.evaluate(COUNT_FOLLOWS_NAME), true);
    await openReport(visitor, named);
    assert.equal(await visitor.page.evaluate(COUNT_FOLLOWS_NAME), true);
  },

  async "the report fits a phone, with the proof folded"(visitor) {
    await openReport(visitor, certificate);
    assert.doesNotMatch(await visitor.text("main"), /Parameter ledger|≥/);
    await visitor.photograph("report");
    await visitor.page.$$eval("details", (folds) => folds.map((fold) => fold.setAttribute("open", "")));
    assert.match(await visitor.text("main"), /≥.*Parameter ledger/s);
    await visitor.photograph("report-unfolded");
  },
};
