import { describe, expect, it } from "vitest";
import ownLoss from "../../../certificates/examples/own-loss.json.tamecert.json" with { type: "json" };
import { decodeStatement, upgrade } from "../../../checker/format/statement.js";
import { checkStatement } from "../../../checker/kernel/statement.js";
import {
  changed,
  description,
  evidenceOnly,
  routes,
  test,
  testAlone,
  train,
  trainAlone,
} from "../../../scripts/vectors/evidence.js";
import { halfPlanes } from "../../../scripts/vectors/sample.js";

const replayed = (...changes) =>
  checkStatement(upgrade(decodeStatement(JSON.parse(JSON.stringify(changed(...changes))))));

function outcome(...changes) {
  try {
    replayed(...changes);
    return "valid";
  } catch ({ code, at, message }) {
    return `${code} ${at}: ${message}`;
  }
}

const part = (index, fields) => (evidence) => Object.assign(evidence.test.parts[index], fields);
const reading = (fields) => (evidence) => Object.assign(evidence.reading, fields);
const predicate = (change) => (_, statement) => change(statement.predicate);
const REGRESSION = evidenceOnly({ kind: "regression", output: "score", loss: "squared", scale: "2" });
const asMean = test({ errors: undefined, loss: "0.09", bound: "0.1156", parts: [] });
const meanParts = (second) =>
  test({
    parts: [
      { by: "y", value: "0", examples: "436", loss: "0.1", bound: "0.2" },
      { by: "y", value: "1", examples: "436", loss: second, bound: "0.2" },
    ],
  });

describe("evidence", () => {
  it("leaves its files and its description as obligations, and its reference as a condition", () => {
    const { obligations, conditions } = replayed();
    expect(Object.keys(obligations).filter((name) => obligations[name])).toEqual([
      "subjects",
      "test",
      "train",
      "reference",
      "description",
    ]);
    expect(conditions).toMatchObject([{ kind: "reference", at: "reference.txt" }]);
    expect(Object.keys(checkStatement(upgrade(halfPlanes())).obligations)).toEqual(["subjects"]);
  });

  it("with no program is a condition", () => {
    expect(replayed(testAlone, evidenceOnly())).toMatchObject({
      analysis: undefined,
      conditions: [{ kind: "evidence-only" }],
    });
  });

  it.each([
    ["a training set alone", [trainAlone]],
    [
      "no claim at all from training",
      [routes({ real: null, stored: null, described: null }), train({ stages: [], description: undefined })],
    ],
    ["bounds of 1", [routes({ real: "1", stored: "1", described: "1" }), test({ bound: "1" })]],
    ["ten tries, paid for", [test({ tries: "10", bound: "0.11722", parts: [] })]],
    ["the reading's own output and dimensions", [testAlone, reading({ output: "score", dims: { batch: 1 } })]],
    ["a mean loss, by kl", [testAlone, REGRESSION, asMean]],
    ["parts whose means add up to within their rounding", [testAlone, REGRESSION, asMean, meanParts("0.0801")]],
  ])("may have %s", (_, changes) => expect(outcome(...changes)).toBe("valid"));

  it.each([
    [/test.bound.*78 errors on 872 examples doesn't prove/, test({ bound: "0.10697" })],
    [/test.bound/, test({ tries: "10", bound: "0.11721", parts: [] })],
    [/test.parts\[0\]/, test({ tries: "2", bound: "0.2" })],
    [/tries must be at least 1/, test({ tries: "0" })],
    [/test.parts\[1\].*doesn't prove/, part(1, { bound: "0.09764" })],
    [/don't add up/, part(1, { errors: "30" })],
    [/don't add up/, part(1, { errors: "32", bound: "1" })],
    [/don't add up/, part(1, { examples: "445" })],
    [/don't add up/, part(1, { by: "z" })],
    [/have one value/, part(1, { value: "0" })],
    [/examples must be at least 1/, test({ examples: "0" })],
    [/mean loss is above 1/, test({ errors: "873", bound: "1" })],
    [/baseline is above 1/, test({ baseline: "1.1" })],
    [/must state "errors"/, asMean],
    [/must not state "loss"/, test({ loss: "0" })],
    [/must not state "errors"/, testAlone, REGRESSION],
    [
      /must not state "errors"/,
      testAlone,
      evidenceOnly({ kind: "multiclass", output: "score", positions: 2, axis: -1 }),
    ],
    [/a mean loss of 0.09 on 872/, testAlone, REGRESSION, asMean, test({ bound: "0.11559" })],
    [/don't add up/, testAlone, REGRESSION, asMean, meanParts("0.079")],
    [/routes.real.*doesn't prove/, routes({ real: "0.27027" })],
    [/routes.real.*doesn't prove/, routes({ real: "0" })],
    [/routes.real.*doesn't prove/, routes({ real: "1.1" })],
    [/routes.stored.*doesn't prove/, routes({ stored: "0.31014" })],
    [/routes.described.*doesn't prove/, routes({ described: "0.26952" })],
    [/routes.described.*doesn't prove/, description({ bits: "57" })],
    [/routes.real/, reading({ drop: ["x"] })],
    [/routes.stored/, reading({ drop: ["x"] }), routes({ real: "1" })],
    [/routes.described/, reading({ drop: ["x"] }), routes({ real: "1", stored: "1" })],
    [/null claim must have no stages/, routes({ real: null })],
    [/stages must end/, train({ stages: [] })],
    [/needs a description/, train({ description: undefined })],
    [/routes.real.*needs a program/, evidenceOnly(), routes({ real: "1" })],
    [/routes.stored.*needs a program/, evidenceOnly(), routes({ stored: "1" })],
    [
      /needs one loss of 0 or 1/,
      trainAlone,
      REGRESSION,
      train({ errors: undefined, loss: "0.1" }),
      routes({ real: "1" }),
    ],
    [/it reads "other"/, reading({ output: "other" })],
    [/it has batch = 2/, reading({ dims: { batch: 2 } })],
    [/hold none/, predicate((stated) => Object.assign(stated.import, { weights: false }))],
    [/claims.delta/, evidenceOnly(), predicate(({ claims }) => Object.assign(claims, { delta: "1" }))],
    [/^limit .*examples/, test({ examples: "1000000000000001" })],
    [/^limit .*tailTerms/, test({ examples: "1000000000000000", errors: "500000000000000", bound: "0.500000026008" })],
  ])("is rejected with %s", (expected, ...changes) => expect(outcome(...changes)).toMatch(expected));

  it("needs a standard loss", () => {
    const certificate = structuredClone(ownLoss);
    const own = (evidence, statement) => {
      statement.predicate = { ...certificate.statement.predicate, evidence };
      statement.predicate.import.weights = true;
    };
    expect(outcome(testAlone, asMean, own)).toMatch(/needs a standard loss/);
  });
});

it.each([
  [1017, "v2", []],
  [1018, "v2", ["frozen"]],
  [1018, "v1", ["literal"]],
])("a chain with %i more coefficients in %s gives the conditions %j", (count, version, kinds) => {
  const links = [
    { name: "f", form: "linear", a: [["1"]], b: [["0"]], initial: "0" },
    { name: "g", form: "reciprocal", a: [["1"]] },
  ];
  const chain = {
    op: "chain",
    rule: "pfaffian-chain",
    premises: ["x"],
    reals: [],
    links,
    result: Array.from({ length: count + 3 }, () => ["1"]),
  };
  const conclusions = [{ shape: [1, 2], range: "(-inf, inf)", finite: false, structure: "R_Pfaff", degree: "0" }];
  const statement = version === "v1" ? halfPlanes() : changed(testAlone);
  // Two equal chains count once.
  statement.predicate.derivation.push({ id: "c", ...chain, conclusions }, { id: "d", ...chain, conclusions });
  expect(checkStatement(upgrade(statement)).conditions.map(({ kind }) => kind)).toEqual(kinds);
});
