/** Every file that is given is compared, or named as unused. */
import assert from "node:assert/strict";
import * as vector from "../vectors/evidence.js";
import { edited, MODEL, signed, signer, subjectOf } from "../vectors/sample.js";
import { certificateFile, file, folder, key } from "./files.js";
import type { Scenes } from "./visitor.js";

const { changed, REFERENCE, TEST_ROWS } = vector;
const tested = signed(changed(vector.testAlone) as never);
const model = file("model.txt", MODEL);
const test = file("test.csv", TEST_ROWS);

/** Counts the streams that the page opens on each file, which is how it hashes. */
const COUNT_READS = `(() => {
  const { stream } = File.prototype;
  window.reads = {};
  File.prototype.stream = function () {
    reads[this.name] = (reads[this.name] ?? 0) + 1;
    return stream.call(this);
  };
})()`;

export const accounting: Scenes = {
  async "a changed model or data file, under another name, is named as unused"(visitor) {
    await visitor.drop(certificateFile(tested), key, model, test);
    await visitor.sees("valid full");
    for (const [name, content, slot, good] of [
      ["model-v2.txt", `${MODEL}more`, "model", "model.txt"],
      ["test-v2.csv", `${TEST_ROWS}more`, "test", "test.csv"],
    ] as const) {
      await visitor.drop(file(name, content));
      await visitor.sees("valid partial");
      assert((await visitor.text("#headline")).endsWith(`Not used: "${name}".`));
      assert((await visitor.text(`[data-slot="${slot}"] ul`)).includes(`${name} not used`));
      await visitor.click(`[aria-label="Remove ${good}"]`);
      await visitor.sees("rejected", "[digest]");
      await visitor.drop(model, test);
      await visitor.sees("valid full");
    }
  },

  async "a changed model of the same size, under another name, is compared"(visitor) {
    await visitor.drop(certificateFile(edited()), key, model);
    await visitor.drop(file("model-v2.txt", MODEL.replace("5", "6")));
    await visitor.sees("rejected", '"model-v2.txt" is not the certified main file');
  },

  async "data in a release folder is used, and what else it holds is named"(visitor) {
    const release = {
      "model.txt": MODEL,
      "model.tamecert.json": JSON.stringify(tested),
      "notes.csv": "",
      "README.md": "",
    };
    for (const path of ["test.csv", "data/test.csv"]) {
      await visitor.drop(folder("release", { ...release, [path]: TEST_ROWS }), key);
      await visitor.sees("valid", /test data passed. Not used: "release\/notes.csv".*"release\/README.md"/s);
      await visitor.drop(folder("release", { ...release, [path]: TEST_ROWS.toUpperCase() }));
      await visitor.sees("rejected", `doesn't give the certified file "test.csv"`);
    }
    await visitor.drop(folder("release", { ...release, "model.txt": "changed", "test.csv": TEST_ROWS }));
    await visitor.sees("rejected", '"model.txt" is not the certified file');
  },

  async "arrays of data in a release folder are not taken for weights"(visitor) {
    const certificate = signed(
      changed(vector.testAlone, vector.test({ data: [subjectOf("test.npz", "rows")] })) as never,
    );
    await visitor.drop(
      certificateFile(certificate),
      key,
      folder("release", { "model.txt": MODEL, "test.npz": "rows" }),
    );
    await visitor.sees("valid", /yes\s+Is it about this test set/);
  },

  async "a damaged key doesn't block a good one"(visitor) {
    await visitor.drop(certificateFile(edited()), model, file("old.pub", signer.pem.slice(0, 50)));
    await visitor.sees("error", "damaged");
    await visitor.drop(key);
    await visitor.sees("valid full", /A key was not used. old.pub: .*damaged/);
  },

  async "a reference with the model's name doesn't replace it, whichever comes first"(visitor) {
    const certificate = certificateFile(signed(changed(vector.trainAlone) as never));
    const given = [certificate, model, file("model.txt", REFERENCE)];
    await visitor.click('#allow [value="reference"]');
    for (const order of [given, given.toReversed()]) {
      for (const path of [key, ...order]) await visitor.drop(path);
      await visitor.sees("valid", /yes\s+Is it about these files.*yes\s+Does the description/s);
      await visitor.click("#clear");
    }
  },

  async "a README doesn't make a renamed model missing"(visitor) {
    await visitor.drop(certificateFile(edited()), key, file("README.md", "# Hello"));
    await visitor.sees("valid partial", "Not checked: the model files");
    await visitor.drop(file("renamed.txt", MODEL));
    await visitor.sees("valid full", 'Not used, being no model or data: "README.md"');
  },

  async "changing a demand hashes nothing again, and Check again does"(visitor) {
    await visitor.page.evaluate(COUNT_READS);
    await visitor.drop(certificateFile(tested), key, model, test);
    await visitor.sees("valid full");
    await visitor.fill("maxLoss", "0.1");
    await visitor.sees("rejected");
    await visitor.fill("maxLoss", "0.2");
    await visitor.sees("valid full", /passed\s+the test set guarantees a loss of at most 0.2/);
    const reads = (): Promise<unknown> => visitor.page.evaluate('[reads["model.txt"], reads["test.csv"]]');
    assert.deepEqual(await reads(), [1, 1]);
    await visitor.click("#again");
    await visitor.sees("valid full");
    assert.deepEqual(await reads(), [2, 2]);
  },
};
