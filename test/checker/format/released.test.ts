import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { verify } from "../../../checker/index.js";
import { recorded } from "../../support/recorded.js";
import { root } from "../../support/shared.js";

const at = (...path) => join(root, "certificates", ...path);
const filesIn = (folder, ending) =>
  readdirSync(at(folder)).flatMap((name) => (name.endsWith(ending) ? [`${folder}/${name}`] : []));
const keys = ["models", "vectors", "examples/keys", "models-v2", "models-v3", "vectors-v3"]
  .flatMap((folder) => filesIn(folder, ".pub"))
  .map((key) => readFileSync(at(key), "utf8"));

const isVersion3 = (file) => readFileSync(at(file), "utf8").includes("urn:tamecert:certificate:v3");

describe("format 1", () => {
  // Release 1's own checker wrote these.
  const pinned = recorded(at("summaries-v1.jsonl"));

  it("has a pinned summary for each released certificate", () => {
    const released = ["examples", "models", "vectors/accept"].flatMap((folder) => filesIn(folder, ".json"));
    expect(pinned.map(({ file }) => file)).toEqual(released.filter((file) => !isVersion3(file)));
  });

  it.each(pinned)("$file gives the whole summary that release 1 gave", async ({ file, summary }) => {
    expect(await verify(at(file), { keys, allow: ["all"] })).toEqual(summary);
  });
});

describe("format 2", () => {
  const pinned = recorded(at("summaries-v2.jsonl"));

  it("has a pinned summary for each sample", () => {
    expect(pinned.map(({ file }) => file)).toEqual(
      ["models-v2", "vectors-v2/accept"].flatMap((folder) => filesIn(folder, ".json")),
    );
  });

  it.each(pinned)("$file gives its whole summary", async ({ file, summary }) => {
    expect(await verify(at(file), { keys, allow: ["all"] })).toEqual(summary);
  });
});

describe("format 3", () => {
  const pinned = recorded(at("summaries-v3.jsonl"));

  it("has a pinned summary for each sample", () => {
    expect(pinned.map(({ file }) => file)).toEqual([
      ...filesIn("examples", ".json").filter(isVersion3),
      ...["models-v3", "vectors-v3/accept"].flatMap((folder) => filesIn(folder, ".json")),
    ]);
  });

  it.each(pinned)("$file gives its whole summary", async ({ file, summary }) => {
    expect(await verify(at(file), { keys, allow: ["all", "unmet"] })).toEqual(summary);
  });
});
