/** The page gives the command's verdict, and says how much of it was checked. */
import assert from "node:assert/strict";
import { appendFileSync, utimesSync, writeFileSync } from "node:fs";
import { verify } from "../../checker/index.js";
import { asFlag, checkedSections, layOut, summarySections } from "../../checker/text/index.js";
import { vectors } from "../vectors/cases.js";
import { claims, edited, MODEL, narrowedInput, signer, step, stranger } from "../vectors/sample.js";
import { CHECKPOINT, certificateFile, file, folder, key, ofFolder } from "./files.js";
import type { Scenes } from "./visitor.js";

const honest = certificateFile(edited());

export const verdicts: Scenes = {
  async "three dropped files give the command's verdict"(visitor) {
    await visitor.photograph("empty");
    const model = file("renamed.txt", MODEL);
    await visitor.drop(model, key, honest);
    const shown = await visitor.sees("valid full", /yes\s+Is it about these files/);
    const summary = await verify(honest, { keys: [signer.pem], model });
    assert(summary.ok);
    const letters = (text: string): string => text.replace(/\s/g, "");
    assert(
      letters(shown).endsWith(letters(layOut(summarySections(summary, checkedSections(summary, [], asFlag))))),
      shown,
    );
  },

  async "every test vector gets its verdict"(visitor) {
    await visitor.pick("keys", key);
    for (const { name, content, code } of vectors.filter(({ allow }) => !allow)) {
      await visitor.pick("certificate", file(`${name}.json`, content));
      const state = code === "unreadable" ? "error" : code === "condition" ? "undecided" : "rejected";
      await visitor.sees(code ? state : "valid", code ? `[${code}]` : "");
    }
  },

  async "a condition needs its box ticked, and names stay text"(visitor) {
    const name = '<img src="x.png"><b id="injected">\u202e';
    await visitor.pick("certificate", certificateFile(edited(narrowedInput, step("x", { name }))));
    await visitor.sees("waiting", "public key");
    await visitor.click("#noSignature");
    await visitor.sees("undecided", 'a tick at "range" under "Conditions to accept"');
    await visitor.photograph("undecided");
    await visitor.click('#allow [value="range"]');
    await visitor.sees("valid", '<b id="injected">\\u202e');
    assert.equal(await visitor.page.$("#injected, img"), null);
  },

  async "one check, three checks and a vacuous bound each have their own headline"(visitor) {
    const colour = (): Promise<string> => visitor.page.$eval("#headline", (found) => getComputedStyle(found).color);
    await visitor.drop(honest);
    await visitor.click("#noSignature");
    await visitor.sees(
      "valid partial",
      /^VALID: only partly checked. The proof passed.*the signature and model files/s,
    );
    const partial = await colour();
    await visitor.drop(key, file("model.txt", MODEL));
    await visitor.sees("valid full", /^VALID: the signature, proof and model files passed/);
    const full = await colour();
    const gap = { samples: "20", real: "1.07", stages: [1], stored: "1.33" };
    await visitor.drop(certificateFile(edited(claims({ gap }))));
    await visitor.sees("valid vacuous", /^VALID: vacuous\./);
    assert(![partial, await colour()].includes(full));
  },

  async "a key is checked though the box was ticked first"(visitor) {
    await visitor.click("#noSignature");
    await visitor.drop(honest, file("other.pub", stranger.pem));
    await visitor.sees("rejected", "[signature]");
    assert(await visitor.page.$("#noSignature:disabled:not(:checked)"));
  },

  async "a file that changes on the disk gets no new VALID"(visitor) {
    const changes = [
      (path: string) => writeFileSync(path, MODEL.replace("5", "6")),
      (path: string) => appendFileSync(path, "more"),
      (path: string) => writeFileSync(path, "0.5"),
    ];
    for (const change of changes) {
      const model = file("model.txt", MODEL);
      utimesSync(model, 1e9, 1e9);
      await visitor.drop(honest, key, model);
      await visitor.sees("valid full");
      change(model);
      await visitor.click("#again");
      assert.doesNotMatch(await visitor.sees("", /give it again|not the certified file/), /VALID/);
    }
  },

  async "a folder may hide a link, and the page says so"(visitor) {
    const certificate = certificateFile(ofFolder(CHECKPOINT));
    const model = folder("model", CHECKPOINT, { "model.safetensors": "other weights" });
    assert(!(await verify(certificate, { keys: [signer.pem], model })).ok);
    await visitor.drop(certificate, key, model);
    await visitor.sees("valid partial", /Not checked: that the folder holds nothing else.*symbolic links/);
    await visitor.photograph("folder");
    await visitor.pick("model-folder", folder("model", { "config.json": "{}" }, { "weights.safetensors": "weights" }));
    await visitor.sees("rejected", "A file that is missing may be a link");
  },

  async "a cache's snapshot, all links, takes the last VALID away"(visitor) {
    const snapshot = folder("snapshot", {}, CHECKPOINT);
    await visitor.drop(certificateFile(ofFolder(CHECKPOINT)), key);
    for (const give of [() => visitor.pick("model-folder", snapshot), () => visitor.drop(snapshot)]) {
      await visitor.drop(folder("model", CHECKPOINT));
      await visitor.sees("valid");
      await give();
      await visitor.sees("error", /no file that this page can see.*Hugging Face cache/);
    }
  },

  async "ignored and uncovered files are named, spaces and all"(visitor) {
    const weights = Buffer.alloc(9 * 2 ** 20 + 1, "weights");
    const files = { "config.json": "{}", "shards/model.safetensors": weights };
    const extras = { "my code.py": "", "old, spare.bin": "", "tokenizer.json": "{}" };
    await visitor.drop(folder("model", { ...files, ...extras }), key, certificateFile(ofFolder(files)));
    await visitor.sees("rejected", /"my code.py".* name it with "Unlisted files to accept"/);
    await visitor.fill("ignore", "my code.py \n\nold, spare.bin");
    await visitor.sees(
      "valid partial",
      /Not covered: "tokenizer.json".*asked: "my code.py", "old, spare.bin".*9.4 MB/s,
    );
    weights.fill(0, weights.length - 1);
    await visitor.pick("model-folder", folder("model", { ...files, ...extras }));
    await visitor.sees("rejected", '"shards/model.safetensors" is not the certified file');
  },
};
