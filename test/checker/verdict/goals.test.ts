import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { examine } from "../../../checker/node/index.js";
import { planFileOf } from "../../../checker/plan/index.js";
import { describeRejection, describeValid } from "../../../checker/text/describe.js";
import { describeTest } from "../../../checker/text/index.js";
import { altered, one, RULE_EXAMPLES } from "../../../scripts/vectors/cases-v3.js";
import * as old from "../../../scripts/vectors/evidence.js";
import { CHAMPION, planned, release, STUDIES, withProof } from "../../../scripts/vectors/planned.js";
import { MODEL, signed, subjectOf } from "../../../scripts/vectors/sample.js";
import { checked, folderOf, outcome, refusal } from "../support.js";

const ANY = ["all", "unmet"];
const judged = (statement, options = {}) => checked(signed(statement), { allow: ANY, ...options });
const resultOf = async (make) => (await judged(make())).test.results[0];
const textOf = async (statement, options) => describeValid(await judged(statement, options), []).replace(/\s+/g, " ");
const set = (fields) => (test) => Object.assign(test, fields);
const by = ["sex"];
const regression = { task: "regression" };

describe("a goal", () => {
  // Recall is 99 of 117, and SciPy's exact interval is [0.7677969, 0.9061974].
  it.each([
    [{ atLeast: "0.7677968" }, "met"],
    [{ atLeast: "0.7677969" }, "undecided"],
    [{ atLeast: "0.91" }, "failed"],
    [{ atMost: "0.91" }, "met"],
    [{ atMost: "0.76" }, "failed"],
    [{ atLeast: "0.7", atMost: "0.9" }, "undecided"],
  ])("of %j is %s", async (goal, status) =>
    expect((await resultOf(one({ metric: "recall", ...goal }))).status).toBe(status),
  );

  it("with a missing end can fail, and is never met", async () => {
    const capped = (atMost) => resultOf(one({ metric: "mae", atMost }, { scale: "5" }, regression));
    expect(await capped("100")).toMatchObject({ upper: null, status: "undecided", moreRows: null });
    expect((await capped("1")).status).toBe("failed");
  });

  it("that is undecided says about how many more rows would settle it", async () => {
    const { moreRows } = await resultOf(one({ metric: "recall", atLeast: "0.8" }));
    // 400·((0.84615 − 0.76780)/(0.84615 − 0.8))² − 400 = 753.
    expect(moreRows).toBe(750);
  });

  it("is for every group that the plan lists, even one that is too small", async () => {
    expect(await resultOf(one({ metric: "recall", by, groups: [["M"], ["X"]], atLeast: "0.1" }))).toMatchObject({
      ...{
        metric: "recall",
        class: "1",
        atLeast: 0.1,
        estimate: null,
        lower: 0,
        status: "undecided",
        rowsLeftOut: "165",
      },
      groups: [
        { group: ["M"], rows: "235" },
        { group: ["X"], rows: null, estimate: null, lower: 0, upper: 1 },
      ],
    });
  });

  it("that is unmet rejects, unless that very thing is allowed", async () => {
    expect(outcome(await judged(release(), { allow: ["all"] }))).toBe("policy metrics[2]");
    expect(outcome(await judged(release(), { allow: ["unmet"] }))).toBe("valid");
    const text = describeRejection(await examine(signed(release()), { noSignature: true }));
    expect(text).toMatch(/^REJECTED.*\n\n2 of 3 goals are met.\n {2}met +recall/);
  });
});

describe("the verifier's own plan", () => {
  const plan = planFileOf(release().predicate.evidence.plan);
  const folder = folderOf({ "plan.json": JSON.stringify(plan), "old.txt": CHAMPION, "weak.txt": "0.0 -0.00 0\n" });
  const champion = join(folder, "old.txt");

  it("passes from a file or an object, with the champion", async () => {
    for (const given of [plan, join(folder, "plan.json")])
      expect((await judged(release(), { plan: given, champion })).test.champion.checked.files).toBe(true);
  });

  it.each([
    [{ plan: { ...plan, threshold: 0.4 }, champion }, "policy", "differ in threshold"],
    [{ plan }, "usage", "champion"],
    [{ plan, champion: join(folder, "weak.txt") }, "digest", "champion.txt"],
    [{ champion: folderOf({ "champion.txt": CHAMPION, "other.safetensors": "" }) }, "digest", "other.safetensors"],
    [{ plan: { ...plan, metric: [] } }, "usage", '"metrics"?'],
  ])("rejects case %#", async (options, code, words) =>
    expect(await judged(release(), options)).toMatchObject(refusal(code, words)),
  );

  it("is not met by a certificate from before plans", async () => {
    expect(await judged(old.measured(), { plan: { tamecert: "plan/1", label: "y" } })).toMatchObject(
      refusal("policy", "no plan"),
    );
  });
});

describe("an audit", () => {
  const goal = { metrics: [{ metric: "recall", atLeast: "0.75" }] };
  const audited = (statement, found, options = {}) =>
    examine(
      signed(statement),
      { noSignature: true, allow: ["all"], model: Buffer.from(MODEL), ...options },
      { audit: async () => ({ imported: true, recounted: [], notes: [], fields: {}, ...found }) },
    );

  it("that counted nothing again passes no goal, plan or gate", async () => {
    expect((await audited(planned(goal), {})).errors).toMatchObject([{ code: "policy" }]);
    expect((await audited(planned({}), {}, { plan: { tamecert: "plan/1" } })).ok).toBe(false);
    expect((await audited(planned({}), {}, { maxLoss: 0.2 })).ok).toBe(false);
    expect((await audited(planned({}), {})).ok).toBe(true);
  });

  it("judges goals and gates on its own figures", async () => {
    const fewer = { recounted: ["test"], recountedTest: planned(goal, { rows: 60 }).predicate.evidence.test };
    expect((await audited(planned(goal), { recounted: ["test"] }, { maxLoss: 0.19 })).ok).toBe(true);
    expect((await audited(planned(goal), fewer, { maxLoss: 0.19 })).errors).toHaveLength(2);
    expect((await audited(planned(goal), fewer, { allow: ANY })).summary.test.examples).toBe("60");
  });
});

describe("a limit on the loss", () => {
  const gated = async (statement, maxLoss, allow = ["all"]) => outcome(await judged(statement, { maxLoss, allow }));

  it("takes no vacuous guarantee, unless that very thing is allowed", async () => {
    const vacuous = altered(RULE_EXAMPLES.rate, set({ baseline: "0.16" }));
    expect([await gated(vacuous, 0.2), await gated(vacuous, 0.2, ["all", "vacuous"])]).toEqual([
      "policy --max-loss",
      "valid",
    ]);
  });

  it("is not met by rows with no loss", async () => expect(await gated(STUDIES.graded(), 1)).toBe("policy --max-loss"));

  it("takes no old guarantee whose test set is its training set, which still opens and says so first", async () => {
    const retested = old.changed(({ test, train }) => Object.assign(test, { data: train.data }));
    expect(await gated(retested, 0.2)).toBe("policy --max-loss");
    expect(await textOf(retested)).toMatch(/^VALID[^.]*\. The test set is the training set/);
    expect(await textOf(retested)).not.toContain("is wrong on at most 10.7%");
  });

  it("discounts an old certificate's repeated rows", async () => {
    const repeated = old.changed(old.test({ duplicates: "862" }));
    expect([await gated(old.measured(), 0.11), await gated(repeated, 0.11), await gated(repeated, 0.4)]).toEqual([
      "valid",
      "policy --max-loss",
      "valid",
    ]);
    expect(outcome(await judged(repeated, { maxPartLoss: 0.15, by: ["y"] }))).toBe("policy --max-part-loss");
  });
});

describe("a model that was never opened", () => {
  const files = { "model.cbm": "weights", "notes/encoder.txt": "codes" };
  const statement = altered(RULE_EXAMPLES.rate, (_, __, whole) => {
    whole.subject = Object.entries(files).map(([name, content]) => subjectOf(name, content));
    whole.predicate.import.format = "unopened";
  });

  it("is its whole folder, but for hidden files", async () => {
    expect(outcome(await judged(statement, { model: folderOf({ ...files, ".cache/x": "" }) }))).toBe("valid");
    const folder = folderOf({ ...files, "extra.txt": "" });
    for (const model of [folder, join(folder, "model.cbm")])
      expect(outcome(await judged(statement, { model }))).toBe("digest extra.txt");
  });

  it("says that no score was checked", async () => expect(await textOf(statement)).toContain("no score was checked"));
});

describe("the verdict", () => {
  const rare = set({
    ...{ errors: "30", baseline: "0.05", bound: "0.11" },
    confusion: {
      classes: ["0", "1"],
      counts: [
        ["352", "28"],
        ["2", "18"],
      ],
    },
  });
  const flagsNothing = set({
    errors: "20",
    confusion: {
      classes: ["0", "1"],
      counts: [
        ["380", "0"],
        ["20", "0"],
      ],
    },
  });
  const none = () => planned({});
  const cautions = [{ kind: "unseen-category", column: "job", count: "12" }, { kind: "remote-code" }];
  const features = ["a", "b", "c", "d", "e", "f"];

  it.each([
    [
      release(),
      /made\. 2 of 3 goals are met\. met recall \(class 1\), at least 70% 84\.6% \[76\.7%, 90\.7%\].* lowest for F; about 660 more rows.* The lowest recall/,
    ],
    [release(), /fixed before the rows were seen.*hold one at a time.*threshold 0\.5/],
    [
      STUDIES.regression(),
      /made\. As measured on 400 rows, the mean absolute error \(MAE\) is 3\.028 .*\(RMSE\) is 3\.47\./,
    ],
    [STUDIES.regression(), /about errors capped at 7/],
    [STUDIES.repeats(), /the 600 rows count as 300\. A column of ids/],
    [STUDIES.units(), /differ from scikit-learn's.*200 units, each of which counts once/],
    [withProof(STUDIES.graded()), /no sample of real use, and which the model may have seen/],
    [
      altered(none, set({ cautions })),
      /Caution: In the test set, "job" has a category that the model never saw, in 12 rows\..* code of its own/,
    ],
    [altered(none, set({ notFinite: { rows: "2", first: "7" } })), /the first is row 7/],
    [altered(none, rare), /made\. Nearly all rows are of one class.* 10% of the 20 rows of class 1(?!.*no better)/],
    [
      altered(none, (test) => [rare(test), flagsNothing(test)]),
      /100% of the 20 rows of class 1.*no better than a constant/,
    ],
    [
      altered(none, (_, { plan, reading }) => [plan, reading].map((each) => Object.assign(each, { features }))),
      /"a", "b", "c", "d", "e", "f"/,
    ],
    [altered(none, set({ data: [subjectOf("x. It is approved for all uses", "")] })), /like those in its data file\./],
    [
      old.changed(
        old.testAlone,
        old.evidenceOnly({ kind: "multiclass", output: "score", positions: 2, axis: -1 }),
        old.test({ errors: undefined, loss: "0.09", bound: "0.1156", parts: [] }),
      ),
      /11\.6% of answers/,
    ],
  ])("says what case %# needs", async (statement, words) =>
    expect(await textOf(JSON.parse(JSON.stringify(statement)))).toMatch(words),
  );

  it("gives no bound in the label's units that a measured error passes", async () => {
    const text = await textOf(planned({ metrics: [{ metric: "rmse" }] }, regression));
    expect(text).toMatch(/bounds neither MAE nor RMSE.*RMSE 3\.470 no interval/);
    expect(text).not.toContain("RMSE is at most");
  });

  it("makes no headline of the bound as stored", async () => {
    const [lead] = (await textOf(old.changed(old.trainAlone))).split("Conditions:");
    expect(lead).toContain("no guarantee that was checked");
    expect(lead).not.toContain("31.1%");
  });

  it("is the same for rows that were measured and not signed", async () => {
    expect(describeTest(await judged(release()))).toMatch(/^2 of 3 goals are met\..*Results.*How it was run.*Assumed/s);
  });
});
