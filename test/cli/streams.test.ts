import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { workspace } from "../support/cli.js";
import { root } from "../support/shared.js";

const [TAMECERT, CHECK] = ["tamecert", "tamecert-check"].map(
  (name) => `"${process.execPath}" "${join(root, "dist", `${name}.mjs`)}"`,
);
const shell = (line, cwd) => spawnSync("bash", ["-o", "pipefail", "-c", line], { cwd, encoding: "utf8" });

it("a batch into a closed pipe still certifies every model, and still fails for one that is refused", () => {
  const { folder, at } = workspace();
  writeFileSync(
    at("last.json"),
    JSON.stringify({
      tamecert: "architecture/1",
      inputs: { x: { shape: [2] } },
      nodes: [{ gate: "linear", units: 2 }],
    }),
  );
  const { status } = shell(`${TAMECERT} certify digits.onnx siren.onnx last.json --unsigned --json | true`, folder);
  expect([status, existsSync(at("last.json.tamecert.json"))]).toEqual([1, true]);
});

it.skipIf(!existsSync("/dev/full")).each([CHECK, `${TAMECERT} verify`])(
  "a verdict that can't be written is no pass: %#",
  (command) => {
    const { folder, tamecert } = workspace();
    tamecert("certify digits.onnx --unsigned");
    for (const form of ["--json", ""]) {
      const { status, stderr } = shell(
        `${command} digits.onnx.tamecert.json --no-signature ${form} > /dev/full`,
        folder,
      );
      expect([status, stderr]).toEqual([2, expect.stringContaining("the disk is full")]);
    }
  },
);

it("Ctrl-C in the middle of a write leaves no part of a file", () => {
  const { folder, at } = workspace();
  // The signal is sent just after the draft is written, and before it takes the certificate's name.
  const interrupt = `const fs = require("node:fs");
    const write = fs.writeFileSync;
    fs.writeFileSync = (...given) => { write(...given); process.kill(process.pid, "SIGINT"); };
    require("node:module").syncBuiltinESMExports();`;
  writeFileSync(at("interrupt.cjs"), interrupt);
  const words = [
    "--require",
    "./interrupt.cjs",
    join(root, "dist/tamecert.mjs"),
    "certify",
    "digits.onnx",
    "--unsigned",
  ];
  const { status } = spawnSync(process.execPath, words, { cwd: folder });
  expect([status, readdirSync(folder).filter((name) => name.endsWith(".part"))]).toEqual([130, []]);
});
