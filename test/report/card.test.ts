import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { changed, REFERENCE, TEST_ROWS } from "../../scripts/vectors/evidence.js";
import { edited, MODEL, signed, signer, subjects } from "../../scripts/vectors/sample.js";
import { workspace } from "../support/cli.js";
import { root } from "../support/shared.js";

const CHECKPOINT = { "config.json": "{}", "model.safetensors": "weights" };
const ADAPTER = { "adapter_config.json": "{}", "adapter_model.safetensors": "low rank" };
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const ofFolder = (files, weights) => edited(subjects(files, "huggingface", weights));
const adapted = ofFolder({ ...ADAPTER, ...under("base", CHECKPOINT) });

it.each([
  ["a folder, with the certificate beside it", "bert", ofFolder(CHECKPOINT), under("bert", CHECKPOINT), ""],
  ["a folder that is named", "c", ofFolder(CHECKPOINT), under("out/bert", CHECKPOINT), "--model out/bert/"],
  ["a folder with the certificate inside", "bert/c", ofFolder(CHECKPOINT), under("bert", CHECKPOINT), ""],
  ["a config alone", "llama", ofFolder({ "config.json": "{}" }, false), { "llama/config.json": "{}" }, ""],
  ["a file in another folder", "out/model.txt", edited(), { "out/model.txt": MODEL }, ""],
  ["an adapter that holds its base", "lora", adapted, under("lora", { ...ADAPTER, ...under("base", CHECKPOINT) }), ""],
  [
    "an adapter and its base",
    "lora",
    adapted,
    { ...under("lora", ADAPTER), ...under("b", CHECKPOINT) },
    "--model lora --base b",
  ],
  [
    "data and a reference",
    "c",
    signed(changed()),
    { "m.txt": MODEL, "r.txt": REFERENCE, "data/test.csv": TEST_ROWS },
    "--model m.txt --reference r.txt --test data/test.csv",
  ],
])("a card's command runs as printed for %s", (_, stem, certificate, files, flags) => {
  const { tamecert, at } = workspace();
  const [path, key] = [`${stem}.tamecert.json`, join(dirname(stem), "keys/release.pub")];
  for (const [name, content] of Object.entries({ ...files, [path]: JSON.stringify(certificate), [key]: signer.pem })) {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  }
  const card = tamecert(`explain ${path} --format markdown --key ${key} ${flags}`).stdout;
  const [, command] = /in the folder that holds the certificate.*\n```sh\n(.*)\n```/.exec(card);
  const script = `tamecert() { "$NODE" "$MAIN" "$@"; }; ${command}`;
  const env = { NODE: process.execPath, MAIN: join(root, "dist/tamecert.mjs") };
  const { stdout } = spawnSync("/bin/sh", ["-c", script], { cwd: dirname(at(path)), env, encoding: "utf8" });
  expect(stdout).toMatch(/^VALID: .*yes +Did this key sign it.*yes +Is it about these files/s);
  expect(stdout).not.toMatch(/NOT CHECKED +Does the description/);
});
