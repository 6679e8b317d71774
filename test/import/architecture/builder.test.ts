import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { build, derive } from "../../../src/index.js";
import { root } from "../../support/shared.js";
import { exampleNames, readJson } from "./support.js";

it.each(exampleNames)("build gives the same program as the file %s", async (name) => {
  const fromFile = await derive(join(root, "examples", name));
  expect(fromFile.ok).toBe(true);
  expect(await derive(await build(readJson("examples", name)))).toEqual(fromFile);
});

it("the built package's types accept right architectures, and reject wrong ones", () => {
  const compiler = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
  const flags = ["--ignoreConfig", "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  const { stdout, status } = spawnSync(process.execPath, [compiler, ...flags, "test/import/architecture/typed.ts"], {
    cwd: root,
    encoding: "utf8",
  });
  expect([stdout, status]).toEqual(["", 0]);
});
