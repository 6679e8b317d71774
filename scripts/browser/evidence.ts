/** Version 2: data, a reference, descriptions and the gates. */
import assert from "node:assert/strict";
import { optionNames } from "../../checker/options/table.js";
import * as vector from "../vectors/evidence.js";
import { MODEL, signed, subjectOf } from "../vectors/sample.js";
import { certificateFile, file, folder, key } from "./files.js";
import type { Scenes } from "./visitor.js";

const { changed, description, REFERENCE, TEST_ROWS, TRAINING_ROWS } = vector;
const certified = (...changes: vector.Change[]): string => certificateFile(signed(changed(...changes) as never));
const [model, reference] = [file("model.txt", MODEL), file("reference.txt", REFERENCE)];
const [test, train] = [file("test.csv", TEST_ROWS), file("train.csv", TRAINING_ROWS)];
const ALLOW_REFERENCE = '#allow [value="reference"]';

export const evidence: Scenes = {
  async "every option of a check has a control"(visitor) {
    for (const name of optionNames(false)) assert(await visitor.page.$(`form #${name}`), name);
  },

  async "data and a reference find their boxes, and the description is checked on the bytes"(visitor) {
    await visitor.drop(certified(), key, model);
    await visitor.sees("undecided", 'a tick at "reference"');
    await visitor.click(ALLOW_REFERENCE);
    await visitor.sees("valid partial", "Not checked: the test data, training data and description.");
    for (const path of [reference, train, test]) await visitor.drop(path);
    await visitor.sees("valid full", /wrong on at most 10.7% of cases like those in "test.csv".*at most 27%/s);
    await visitor.photograph("measured");
    const pieces = [
      { from: "0", length: "17" },
      { pool: 0, count: "2" },
      { from: "19", length: "2" },
    ];
    await visitor.drop(certified(description({ pieces })));
    await visitor.sees("rejected", "piece 0 is no copy");
    await visitor.drop(certified(), file("test.csv", TEST_ROWS.toUpperCase()));
    await visitor.sees("rejected", `"Test data" doesn't give the certified file "test.csv"`);
  },

  async "a folder of data may hold no rows that the certificate leaves out"(visitor) {
    const parts = { "a.csv": "first", "deep/b.csv": "second" };
    const data = Object.entries(parts).map(([name, content]) => subjectOf(name, content));
    await visitor.drop(certified(vector.testAlone, vector.test({ data })), key, folder("rows", parts));
    await visitor.sees("valid partial", /yes\s+Is it about this test set/);
    await visitor.pick("test-folder", folder("rows", { ...parts, "c.csv": "third" }));
    await visitor.sees("rejected", 'The data has "c.csv"');
  },

  async "each gate opens and closes"(visitor) {
    await visitor.drop(certified(vector.testAlone), key);
    await visitor.fill("by", "y");
    await visitor.sees("error", '"Largest loss of any subgroup" and "Columns that make the subgroups" go together');
    for (const [id, closed, open] of [
      ["maxPartLoss", "0.14", "0.15"],
      ["maxLoss", "0.1", " 0.11 "],
      ["by", "y\nage group", "y"],
      ["task", "regression", "binary"],
      ["label", "the income", "Y"],
      ["loss", "squared", "zero-one"],
      ["scale", "2", ""],
      ["delta", "0.01", "0.05"],
      ["epsilon", "0.01", "0.05"],
      ["dims", "batch=2", "batch = 1"],
    ] as const) {
      await visitor.fill(id, closed);
      await visitor.sees("rejected", "[policy]");
      await visitor.fill(id, open);
      await visitor.sees("valid");
    }
  },

  async "a training guarantee passes the gate on its description, or with the architecture accepted"(visitor) {
    await visitor.drop(certified(vector.trainAlone), key);
    await visitor.click(ALLOW_REFERENCE);
    await visitor.fill("maxLoss", "0.32");
    await visitor.sees("rejected", 'That needs "Model" and "Reference"');
    await visitor.click('#allow [value="architecture"]');
    await visitor.sees("valid");
    await visitor.fill("maxLoss", "0.27");
    await visitor.sees("rejected");
    await visitor.drop(model, reference);
    await visitor.sees("valid");
  },

  async "evidence alone needs its tick"(visitor) {
    await visitor.drop(certified(vector.testAlone, vector.evidenceOnly()), key, model, test);
    await visitor.sees("undecided", 'a tick at "evidence-only"');
    await visitor.click('#allow [value="evidence-only"]');
    await visitor.sees("valid", "Definability was not shown");
  },
};
