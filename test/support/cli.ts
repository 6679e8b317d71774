import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { root } from "./shared.js";

/** A folder for one test, holding the bundled models, in which the built commands run. */
export function workspace() {
  const folder = mkdtempSync(join(tmpdir(), "tamecert-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const model of ["digits.onnx", "siren.onnx"]) copyFileSync(join(root, "examples", model), join(folder, model));
  const node = (script, words, { env, input } = {}) => {
    const options = { cwd: folder, encoding: "utf8", input, env: { ...process.env, TAMECERT_KEY: "", ...env } };
    const { status, stdout, stderr } = spawnSync(process.execPath, [join(root, script), ...words], options);
    return { status, stdout, stderr };
  };
  const command = (name) => (line, options) => node(`dist/${name}.mjs`, line.split(" ").filter(Boolean), options);
  return {
    folder,
    at: (name) => join(folder, name),
    node,
    tamecert: command("tamecert"),
    check: command("tamecert-check"),
  };
}
