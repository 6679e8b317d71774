/** A signer who changes one field, and signs again, must gain nothing. */
import { expect, it } from "vitest";
import { Rejection } from "../../../checker/base/rejection.js";
import { decodeStatement, upgrade } from "../../../checker/format/statement.js";
import { checkStatement } from "../../../checker/kernel/statement.js";
import { summarise } from "../../../checker/verdict/summary.js";
import { planned, release } from "../../../scripts/vectors/planned.js";
import { fieldsOf, withField } from "../fields.js";

const by = ["sex"];
const versus = "champion";

/** Between them they use every rule, and have goals that are met, undecided and failed. */
const CERTIFICATES = {
  release,
  scores: () =>
    planned(
      {
        metrics: [
          { metric: "auc", atLeast: "0.999" },
          { metric: "calibration-error" },
          { metric: "brier", versus, atMost: "0" },
          { metric: "npv", prevalence: "0.02", atLeast: "0.995" },
          { metric: "macro-f1", atLeast: "0.9" },
        ],
      },
      { repeats: true },
    ),
  groups: () =>
    planned({
      unit: "household",
      tries: 2,
      metrics: [
        { metric: "selection-rate", by, across: "ratio", atLeast: "0.8" },
        { metric: "error", by, across: "gap", atMost: "0.3" },
        { metric: "recall", by, groups: [["F"], ["X"]], atLeast: "0.5" },
      ],
    }),
  weights: () =>
    planned(
      { weight: { column: "weight", max: "4" }, scale: "7", metrics: [{ metric: "mae", atMost: "2" }] },
      { task: "regression" },
    ),
  capped: () =>
    planned(
      {
        scale: "5",
        metrics: [
          { metric: "rmse", atMost: "4" },
          { metric: "mae", versus, atMost: "0" },
        ],
      },
      { task: "regression" },
    ),
  unscaled: () => planned({ metrics: [{ metric: "mae", atMost: "9" }] }, { task: "regression" }),
};

function testIn(forged) {
  try {
    const statement = upgrade(decodeStatement(forged));
    return summarise(statement, checkStatement(statement), { keyid: null, met: [] }).test;
  } catch (error) {
    if (error instanceof Rejection) return undefined;
    throw error;
  }
}

const WORDS = ["rate", "mean", "least", "greatest", "range", "champion", "difference", "right", "accuracy", "F"];

function othersFor(value) {
  if (typeof value === "number") return [value + 1, value - 1];
  if (typeof value === "boolean") return [!value];
  if (value === null) return ["0", "1", "4"];
  if (Array.isArray(value)) return [value.toReversed(), [...value, ...value.slice(0, 1)]];
  if (typeof value !== "string") return [];
  const number = Number(value);
  if (value === "" || Number.isNaN(number)) return WORDS;
  const steps = Number.isInteger(number) ? [1, 0.5] : [1e-6, 0.01, 0.2];
  return [
    null,
    "0",
    "1",
    ...steps.flatMap((step) => [number + step, number - step].map((x) => String(Number(x.toFixed(12))))),
  ];
}

const RANK = { failed: 0, undecided: 1, met: 2 };

function gainsIn(forged, honest) {
  const isNarrower = (now, was) =>
    (now.lower ?? -Infinity) > (was.lower ?? -Infinity) || (now.upper ?? Infinity) < (was.upper ?? Infinity);
  const results = honest.results.flatMap((was, index) => {
    const now = forged.results[index];
    if (!now) return ["a result is gone"];
    const groups = (was.groups ?? []).map(
      (group, place) => isNarrower(now.groups[place], group) && "a group is narrower",
    );
    return [
      isNarrower(now, was) && "narrower",
      now.status !== was.status && !(RANK[now.status] < RANK[was.status]) && "a better status",
      ...groups,
    ];
  });
  const parts = honest.parts.map(
    (was) =>
      !forged.parts.some((now) => now.examples === was.examples && now.bound >= was.bound - 1e-5) && "a part gains",
  );
  // A bound on the loss has five places, and is the least that does.
  return [...results, ...parts, forged.bound < honest.bound - 1e-5 && "a lower bound on the loss"].filter(Boolean);
}

it.each(Object.entries(CERTIFICATES))("no one field of %s gives a narrower interval or a better status", (_, make) => {
  const statement = make();
  const honest = testIn(statement);
  const tried = fieldsOf(statement).flatMap(({ path, value }) =>
    [undefined, ...othersFor(value)].map((other) => ({ path, other, test: testIn(withField(statement, path, other)) })),
  );
  const accepted = tried.filter(({ test }) => test);
  const gains = accepted.flatMap(({ path, other, test }) => {
    const shown = `${path.join(".")} = ${JSON.stringify(other)}`;
    return gainsIn(test, honest).map((gain) => `${shown}: ${gain}`);
  });
  expect(gains).toEqual([]);
  expect(accepted.length).toBeGreaterThan(0);
  expect(accepted.length).toBeLessThan(tried.length / 2);
});
