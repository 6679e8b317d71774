import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Refusal } from "../../../src/base/errors.js";
import { runModel } from "../../../src/pipeline/run.js";
import { root } from "../../support/shared.js";
import { problemsIn } from "../../support/worded.js";

export const FIXTURES = join(root, "test/import/trees/fixtures");
export const fixture = (name) => readFileSync(join(FIXTURES, name));
export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
export const rowsOf = (name) => readJson(join(FIXTURES, `${name}.rows.json`));

/** The libraries sum in float32. A wrong turn at a split is far larger than this. */
const TOLERANCE = 2e-5;

export function expectOutputs(model, { inputs, outputs }) {
  const got = runModel(model, inputs);
  for (const [name, { shape, data }] of Object.entries(outputs)) {
    expect(got[name]?.shape, name).toEqual(shape);
    const isNear = (ours, theirs) => ours === theirs || Math.abs(ours - theirs) <= TOLERANCE * (4 + Math.abs(theirs));
    const wrong = data.flatMap((theirs, at) => (isNear(got[name].data[at], theirs) ? [] : [{ at, theirs }]));
    expect(wrong.slice(0, 4).map((miss) => ({ name, ...miss, ours: got[name].data[miss.at] }))).toEqual([]);
  }
}

/** The first problem of the Refusal that `act` must throw. */
export function refusalOf(act) {
  try {
    act();
  } catch (error) {
    if (error instanceof Refusal) return problemsIn(error)[0];
    throw error;
  }
  throw new Error("nothing was refused");
}
