/** release-1/ holds unsigned certificates that release 1 wrote for the fixtures. They are never written again. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { root } from "../../support/shared.js";
import { auditOf, fixture, readJson } from "./support.js";

const folder = join(root, "test", "import", "onnx", "release-1");

it.each(readdirSync(folder))("an audit confirms release 1's %s", (name) => {
  expect(readJson(folder, name).statement.predicate.import.version).toBe("1");
  const verdict = auditOf(join(folder, name), fixture(name.split(".")[0], "model.onnx"));
  expect(verdict).toMatchObject({ ok: true, checked: { import: true } });
});
