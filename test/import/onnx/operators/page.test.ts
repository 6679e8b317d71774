import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { root } from "../../../support/shared.js";

it("docs/reference/operators.md lists the operators that the table holds", () => {
  const command = ["--import", "tsx", "scripts/operators-page.ts", "--check"];
  const { status, stderr } = spawnSync(process.execPath, command, { cwd: root, encoding: "utf8" });
  expect(status, stderr).toBe(0);
});
