import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "vitest";
import { describeShared, shared } from "../../support/shared.js";
import { expectOutputs, FIXTURES, readJson } from "./support.js";

const ROWS = ".rows.json";

describe("models give what their own library gave", () => {
  const folder = process.env.TAMECERT_TREE_CASES ?? FIXTURES;
  const models = readdirSync(folder).filter((name) => existsSync(join(folder, name + ROWS)));
  it.each(models)("%s", (name) => expectOutputs(join(folder, name), readJson(join(folder, name + ROWS))));
});

describeShared("tabular exports match all their rows", () => {
  const file = (...parts) => shared("corpus", "exports", ...parts);
  const cases = readdirSync(file()).filter((name) => existsSync(file(name, "rows.json")));
  it.each(cases)("%s", (name) => {
    expectOutputs(file(name, readJson(file(name, "case.json")).model), readJson(file(name, "rows.json")));
  });
});
