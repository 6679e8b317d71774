/** Files are given in turn, in any order, and one model after another. */
import assert from "node:assert/strict";
import { edited, MODEL, signer, stranger, subjects } from "../vectors/sample.js";
import { CHECKPOINT, certificateFile, file, folder, key, ofFolder } from "./files.js";
import type { Scenes } from "./visitor.js";

const ADAPTER = { "adapter_config.json": '{"r":1}', "adapter_model.safetensors": "low rank" };
const adapted = ofFolder({ ...ADAPTER, "base/config.json": "{}", "base/weights.safetensors": "weights" });
const FILES_MATCH = /yes\s+Is it about these files/;

export const giving: Scenes = {
  async "an adapter and its base are added in turn, in any order"(visitor) {
    const given = [certificateFile(adapted), folder("adapter", ADAPTER), folder("llama", CHECKPOINT), key];
    for (const order of [given, given.toReversed()]) {
      for (const path of order) await visitor.drop(path);
      await visitor.sees("valid", FILES_MATCH);
      assert.match(await visitor.text('[data-slot="base"] ul'), /llama\/ \(2 files\)/);
      await visitor.click("#clear");
      await visitor.sees("waiting", "a certificate");
    }
  },

  async "a model and its external data are added in turn, and a replacement is announced"(visitor) {
    await visitor.drop(certificateFile(edited(subjects({ "m.onnx": "graph", "m.onnx.data": "weights" }))), key);
    await visitor.drop(file("m.onnx", "graph"));
    await visitor.sees("rejected", '"m.onnx.data" is missing');
    await visitor.drop(file("m.onnx.data", "weights"));
    await visitor.sees("valid full");
    await visitor.drop(file("m.onnx.data", "Weights"));
    await visitor.sees("rejected", '"m.onnx.data" is not the certified file');
    assert.equal(await visitor.text("#notices"), '"m.onnx.data" replaced the one given before.');
    await visitor.click('[aria-label="Remove m.onnx.data"]');
    await visitor.sees("rejected", "is missing");
  },

  async "a folder's contents are dropped together, with a folder among them"(visitor) {
    const certificate = certificateFile(ofFolder({ ...CHECKPOINT, "1_Pooling/config.json": "[]" }));
    const loose = Object.entries(CHECKPOINT).map(([name, content]) => file(name, content));
    await visitor.drop(certificate, key, ...loose, folder("1_Pooling", { "config.json": "[]" }));
    await visitor.sees("valid", FILES_MATCH);
  },

  async "a certificate and a key are found in a folder, and give way to the user's own"(visitor) {
    const inside = { "model.tamecert.json": JSON.stringify(ofFolder(CHECKPOINT)), "release.pub": signer.pem };
    await visitor.drop(folder("model", { ...CHECKPOINT, ...inside }));
    await visitor.sees("valid partial", /The key came with the model.*yes\s+Is it about these files/s);
    await visitor.drop(folder("release", { "m/config.json": "{}", "m/weights.safetensors": "weights", ...inside }));
    await visitor.sees("valid partial", FILES_MATCH);
    assert.match(await visitor.text('[data-slot="model"] ul'), /^release.*of which m\/ is checked/);
    await visitor.drop(file("trusted.pub", stranger.pem));
    await visitor.sees("rejected", "[signature]");
  },

  async "a certified folder within another doesn't vouch for the weights outside it"(visitor) {
    const files = { "m/config.json": "{}", "m/weights.safetensors": "weights", "model.safetensors": "other" };
    await visitor.drop(certificateFile(ofFolder(CHECKPOINT)), key, folder("release", files));
    await visitor.sees("rejected", 'A loader might use "model.safetensors"');
  },

  async "a base left from the last model doesn't reject the next"(visitor) {
    await visitor.drop(certificateFile(adapted, "adapter"), key, folder("adapter", ADAPTER));
    await visitor.pick("base", folder("llama", CHECKPOINT));
    await visitor.sees("valid", FILES_MATCH);
    await visitor.drop(certificateFile(edited()), file("model.txt", MODEL));
    await visitor.sees("valid full");
    assert.match(await visitor.text("#notices"), /"llama\/" was taken out/);
    await visitor.pick("base", folder("llama", CHECKPOINT));
    await visitor.sees("valid partial", 'Not used: "llama/"');
  },
};
