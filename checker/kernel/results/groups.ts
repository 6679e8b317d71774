/** The groups of a test set add up to it, and none that is named is small. */
import type { Grouping, TestSet } from "../../format/types.js";
import { demand, inEvidence, type Setting, SMALLEST_GROUP, sumOf } from "../evidence/sample.js";
import { parseInteger } from "../exact.js";
import { limit } from "../limits.js";
import { sameColumn } from "./metrics.js";
import { groupingKey } from "./shape.js";

/** The label's own classes are never hidden. */
export function checkNameable(by: readonly string[], draws: string, { label }: TestSet, { task }: Setting): void {
  const isClass = task !== "regression" && label !== undefined && by.length === 1 && sameColumn(by[0]!, label);
  demand(isClass || parseInteger(draws) >= SMALLEST_GROUP, `a group of fewer than ${SMALLEST_GROUP} must have no name`);
}

function checkGrouping({ by, groups, unnamed }: Grouping, test: TestSet, setting: Setting): void {
  limit("groups", groups.length);
  demand(
    new Set(groups.map(({ values }) => JSON.stringify(values))).size === groups.length,
    "two groups have one name",
  );
  for (const { values, rows, units } of groups) {
    demand(values.length === by.length, "a group must have one value for each column");
    demand(!units === !test.units, "a group must state units just where the whole set does");
    const draws = parseInteger(units ?? rows);
    const most = parseInteger(test.units ?? test.examples);
    demand(draws >= 1n && draws <= parseInteger(rows) && draws <= most, "a group can't be of that size");
    checkNameable(by, units ?? rows, test, setting);
  }
  const rows = sumOf([...groups.map((group) => group.rows), unnamed]);
  demand(rows === parseInteger(test.examples), "its groups don't add up to the whole");
}

export function checkGroupings(test: TestSet, setting: Setting): void {
  const { groupings } = test;
  const keys = new Set(groupings.map(({ by }) => groupingKey(by)));
  demand(keys.size === groupings.length, "two groupings have the same columns");
  for (const [index, grouping] of groupings.entries())
    inEvidence(`test.groupings[${index}]`, () => checkGrouping(grouping, test, setting));
}
